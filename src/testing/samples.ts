import { invalid, wholeNumber } from '../errors/checks.js'
import { enumerate, GiryError, law, type Measure } from '../index.js'
import { checkMeasure } from './checks.js'
import { lineTally, tableTally, type Tally } from './samples-bins.js'
import { checkDraws } from './samples-check.js'

/** Options of `assertSamplesFrom`. */
export interface SamplesOptions {
  /** How many draws to take: by default 2,000,000, or 200,000 of arrays and other objects. */
  readonly n?: number
  /** The most often that a right sampler may fail: by default 1e-6. */
  readonly falseAlarm?: number
}

/** Enough to see the bias of a random byte modulo 3. */
const DRAWS = 2_000_000

/** Objects are slower to compare. */
const OBJECT_DRAWS = 200_000

/** The tally from the first way that applies. If neither does, the first one's error is the one to see. */
const firstOf = (preferred: () => Tally, other: () => Tally): Tally => {
  try {
    return preferred()
  } catch (error) {
    if (!(error instanceof GiryError)) throw error
    try {
      return other()
    } catch {
      throw error
    }
  }
}

/**
 * Throws unless `draw`, your own random code, gives independent draws from `m`. It counts the draws of each
 * outcome or interval, tests each count against exact binomial bounds, and names the one that is off.
 * Any draw outside the support fails it too.
 */
export const assertSamplesFrom = <A, B = A>(
  draw: () => A,
  m: Measure<B>,
  options: SamplesOptions = {}
): void => {
  const { n, falseAlarm = 1e-6 } = options
  if (typeof draw !== 'function')
    throw invalid('assertSamplesFrom', 'draw', draw, 'a function, such as () => roll()')
  checkMeasure('assertSamplesFrom', m)
  if (n !== undefined) wholeNumber('assertSamplesFrom', 'n', n, 1)
  if (!(falseAlarm > 0 && falseAlarm < 1))
    throw invalid('assertSamplesFrom', 'falseAlarm', falseAlarm, 'above 0 and below 1')

  const first: unknown = draw()
  const onLine = (): Tally => lineTally(law(m as Measure<unknown> as Measure<number>), draw)
  const inTable = (): Tally => tableTally(enumerate(m, { weights: 'float' }))
  const tally = typeof first === 'number' ? firstOf(onLine, inTable) : firstOf(inTable, onLine)
  let taken = 0
  const draws = n ?? (typeof first === 'object' ? OBJECT_DRAWS : DRAWS)
  checkDraws(() => (taken++ === 0 ? first : draw()), tally, draws, falseAlarm)
}
