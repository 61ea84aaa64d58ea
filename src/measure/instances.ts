import type { Applicative1 } from 'fp-ts/lib/Applicative.js'
import type { Apply1 } from 'fp-ts/lib/Apply.js'
import type { Chain1 } from 'fp-ts/lib/Chain.js'
import type { ChainRec1 } from 'fp-ts/lib/ChainRec.js'
import type { Functor1 } from 'fp-ts/lib/Functor.js'
import type { Monad1 } from 'fp-ts/lib/Monad.js'
import type { Pointed1 } from 'fp-ts/lib/Pointed.js'
import type { Measure } from './measure.js'
import * as monad from './monad.js'

/** The name of `Measure` among fp-ts's higher-kinded types. */
export const URI = 'giry-ts/Measure'
/** The name of `Measure` among fp-ts's higher-kinded types. */
export type URI = typeof URI

declare module 'fp-ts/HKT' {
  interface URItoKind<A> {
    readonly [URI]: Measure<A>
  }
}

const of = monad.of
const map: Functor1<URI>['map'] = (m, f) => monad.map(f)(m)
const ap: Apply1<URI>['ap'] = (fab, fa) => monad.ap(fa)(fab)
const chain: Chain1<URI>['chain'] = (m, f) => monad.flatMap(f)(m)

/** The fp-ts `Functor` instance. */
export const Functor: Functor1<URI> = { URI, map }
/** The fp-ts `Pointed` instance. */
export const Pointed: Pointed1<URI> = { URI, of }
/** The fp-ts `Apply` instance. */
export const Apply: Apply1<URI> = { URI, map, ap }
/** The fp-ts `Applicative` instance. */
export const Applicative: Applicative1<URI> = { URI, map, ap, of }
/** The fp-ts `Chain` instance. */
export const Chain: Chain1<URI> = { URI, map, ap, chain }
/** The fp-ts `Monad` instance: the Giry monad. */
export const Monad: Monad1<URI> = { URI, map, ap, of, chain }
/** The fp-ts `ChainRec` instance, which is `loop`. */
export const ChainRec: ChainRec1<URI> = { URI, map, ap, chain, chainRec: monad.loop }
