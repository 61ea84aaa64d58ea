import { lawOf, type Member, memberOf, movingEnds } from '../../distributions/core/member.js'
import { exactEvaluator } from '../../exact/evaluator.js'
import type { DensityRule } from '../../laws/likelihood.js'
import type { Observation } from '../../machine/journal.js'
import { type Likelihood, PlainLikelihood } from '../../machine/likelihood.js'
import { type Effect, unwrapped } from '../../machine/machine.js'
import type { ContinuousDistribution, Distribution, VectorDistribution } from '../../measure/distribution.js'
import { describe, Measure, nodeOf } from '../../measure/measure.js'
import type { Node, NodeOf } from '../../measure/node.js'
import type { Real } from '../../measure/unknown.js'
import { GraphReals } from '../graph/reals.js'
import { ChangingDraws, hiddenDensity, Intractable, isSmooth, Opaque, TooLarge } from '../refusals.js'
import { type DensityOver, onSupport } from '../transforms.js'
import { GraphLikelihood, logDensityInside, logSharesOf, validity } from './likelihood.js'
import { optionsOf } from './options.js'
import { type Choice, Link, type Path } from './trail.js'

/** One way for a run to go on: with a value, or with a program that gives it. */
export interface Next {
  readonly path: Path
  readonly value?: unknown
  readonly node?: Node
}

const symbolic = (source: Node): Node => ({ kind: 'symbolic', source })

/** The path with one more term. A weight of 0 ends it. */
const weighed = (path: Path, term: Real, choice?: Choice): Path | undefined => {
  if (term === -Infinity) return undefined
  if (term === 0 && choice === undefined) return path
  const { link, cursor, observed, densities } = path
  return { link: new Link(link, term, choice), cursor, observed, densities }
}

/** What it is to draw and to weigh at one point: in a graph, or with `isPlain` on plain numbers. */
export class Effects {
  readonly reals: GraphReals
  readonly start: Path = { link: new Link(undefined, 0), cursor: 0, observed: 0, densities: 0 }
  /** Whether a run was outranked that had made more observations than the one that was kept. */
  isUneven: boolean = false
  /** The observations of all the runs. They are kept only if it is given a list. */
  observations: Observation[] | undefined = undefined
  private readonly likelihood: Likelihood<Real>
  /** The last draw that had several outcomes. */
  private branching: Distribution | undefined = undefined

  constructor(
    readonly point: Float64Array,
    rule: DensityRule,
    readonly isPlain: boolean,
    private readonly over: DensityOver
  ) {
    this.reals = new GraphReals(isPlain ? point.subarray(0, 0) : point)
    this.likelihood = isPlain
      ? new PlainLikelihood('infer', exactEvaluator, rule)
      : new GraphLikelihood(this.reals, rule)
  }

  tooLarge(): TooLarge {
    return new TooLarge(this.branching ? describe(this.branching) : 'the component of a mixture')
  }

  /** The ways on from a node, of which there are none if the run fails. */
  perform(node: Effect | NodeOf<'primitive'>, path: Path): Next[] {
    switch (node.kind) {
      case 'fail':
        return []
      case 'score':
        return this.onward(weighed(path, node.logWeight))
      case 'observe': {
        this.observations?.push(node)
        const next = weighed(path, this.likelihood.ofAll(node.source, node.values))
        const observed = path.observed + node.values.length
        const densities = path.densities + this.likelihood.densities
        return this.onward(next && { link: next.link, cursor: next.cursor, observed, densities })
      }
      case 'mixture':
        this.branching = undefined
        return logSharesOf(this.reals, node).flatMap((share, i) => {
          const next = weighed(path, share, { place: node.places?.[i] ?? i, value: undefined })
          return next ? [{ path: next, node: node.components[i] }] : []
        })
      case 'symbolic':
        return this.undecided(unwrapped(node), path)
      case 'concrete':
        if (this.isPlain) return [{ path, node: node.source }]
        throw new Opaque('concrete makes a draw a plain number before the program ends', true)
      case 'normalize':
        throw hiddenDensity(node)
      case 'truncate':
      case 'primitive':
      case 'dependent': {
        const member = memberOf(node)
        if (member === undefined) throw hiddenDensity(node as NodeOf<'truncate'>)
        return this.draw(member, path, false)
      }
    }
  }

  /** The one path for runs that will go on alike. Those with more densities are outranked. */
  merge(paths: ReadonlyArray<Path>): Path {
    const best = paths.reduce((a, b) => (b.densities < a.densities ? b : a))
    const kept = paths.filter(({ densities }) => densities === best.densities)
    if (paths.some(({ cursor }) => cursor !== best.cursor)) throw new ChangingDraws()
    this.isUneven ||= paths.some((path) => path.densities > best.densities && path.observed > best.observed)
    return kept.length === 1
      ? best
      : {
          ...best,
          link: Link.merge(
            this.reals,
            kept.map(({ link }) => link)
          )
        }
  }

  private onward(path: Path | undefined, value?: unknown): Next[] {
    return path === undefined ? [] : [{ path, value }]
  }

  private undecided(source: Node, path: Path): Next[] {
    const member = memberOf(source)
    if (member !== undefined) return this.draw(member, path, true)
    if (source.kind === 'mixture')
      return [{ path, node: { ...source, components: source.components.map(symbolic) } }]
    if (source.kind !== 'array') return [{ path, node: source }]
    const item = (index: number): Measure<unknown> =>
      new Measure(symbolic(nodeOf(source.item(index), 'traverseArray')))
    return [{ path, node: { kind: 'array', count: source.count, item } }]
  }

  private draw(member: Member, path: Path, isSymbolic: boolean): Next[] {
    const { reals } = this
    const law = lawOf(reals, member)
    if (isSmooth(law)) {
      if (isSymbolic || this.isPlain) return this.latent(member, law, path)
      throw new Opaque(`${describe(law)} is drawn as a plain number`, true)
    }
    const valid = weighed(path, validity(reals, member)) as Path
    const nexts: Next[] = []
    optionsOf(reals, member, law).forEach(([value, logMass], place) => {
      const next = weighed(valid, logMass, { place, value })
      if (next !== undefined) nexts.push({ path: next, value })
    })
    if (nexts.length > 1) this.branching = law
    return nexts
  }

  private latent(member: Member, law: ContinuousDistribution | VectorDistribution, path: Path): Next[] {
    const { reals, point, isPlain } = this
    const { whyTooSlow } = member.family
    if (whyTooSlow !== undefined && member.params.some((param) => typeof param !== 'number'))
      throw new Intractable('unsupported', `infer: ${whyTooSlow}.`)
    let { cursor } = path
    const coordinate = (): Real => {
      if (cursor === point.length) throw new ChangingDraws()
      return isPlain ? point[cursor++] : reals.at(cursor++)
    }
    const { value, logJacobian } = onSupport(reals, law, coordinate, movingEnds(reals, member))
    const log = isPlain
      ? (law as Distribution).logDensity(value as never)
      : logDensityInside(reals, member, value)
    // An infinite density means that the value was rounded onto the end of its support.
    return this.onward(
      weighed(
        { ...path, cursor },
        log === Infinity ? -Infinity : reals.add(log, this.over === 'draws' ? 0 : logJacobian)
      ),
      value
    )
  }
}
