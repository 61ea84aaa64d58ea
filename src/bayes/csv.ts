// A posterior in the format of CmdStan, which ArviZ, cmdstanr and most other tools read.
import { invalid } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { type Component, componentsOf } from '../inference/components.js'
import { evenPlaces } from '../inference/estimate.js'
import type { Transitions } from '../inference/part.js'
import { leadingParts, Pooled, type Posterior } from '../inference/posterior.js'
import { MAX_DEPTH } from '../inference/nuts/trajectory.js'

/** At about 20 characters each, a chain's text then still fits in a string. */
const MAX_CELLS = 20_000_000

interface Chain<A> {
  readonly draws: ReadonlyArray<A>
  /** The sampler's own columns, by name. */
  readonly figures: Readonly<Record<string, (draw: number) => number>>
  readonly stepSize?: number
}

/** Stan's name for a component: `a.b[0].c` is `a_b_c.1`. Only letters, digits and `_` are kept, so it stays a name. */
const stanName = (name: string): string => {
  const indexes = [...name.matchAll(/\[(\d+)\]/g)].map(([, index]) => `.${Number(index) + 1}`)
  const stem = name
    .replace(/\[\d+\]/g, '')
    .replace(/[^\p{L}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '')
  return `${/^\p{L}/u.test(stem) ? stem : `value${stem && '_'}${stem}`}${indexes.join('')}`
}

/** The columns, with each array together and its first index varying fastest, as Stan has them. */
const columnsOf = <A>(draws: ReadonlyArray<A>, length: number): Component<A>[] => {
  const most = Math.floor(MAX_CELLS / length)
  const components = componentsOf(draws, most + 1)
  if (components.length === 0) throw invalid('toCsv', 'a draw', draws[0], 'a number, or hold some')
  if (components.length > most)
    throw new GiryError(
      'budget-exceeded',
      `toCsv: a chain has more than ${MAX_CELLS} numbers. Return less, or lower n.`
    )
  const arrays = new Map<string, Component<A>[]>()
  for (const component of components) {
    const shape = component.name.replace(/\[\d+\]/g, '[]')
    if (!arrays.get(shape)?.push(component)) arrays.set(shape, [component])
  }
  const stems = new Set<string>()
  return [...arrays.values()].flatMap((members) => {
    const named = members.map(({ name, of }) => ({ parts: stanName(name).split('.'), of }))
    let stem = named[0].parts[0]
    for (let copy = 2; stems.has(stem); copy++) stem = `${named[0].parts[0]}_${copy}`
    stems.add(stem)
    const order = (a: string[], b: string[]): number => {
      const last = a.findLastIndex((index, i) => index !== b[i])
      return Number(a[last]) - Number(b[last])
    }
    return named
      .sort((a, b) => order(a.parts, b.parts))
      .map(({ parts, of }) => ({ name: parts.with(0, stem).join('.'), of }))
  })
}

const figuresOf = (
  { acceptance, leaps, diverged, energy }: Transitions,
  stepSize: number
): Chain<unknown>['figures'] => ({
  accept_stat__: (draw) => acceptance[draw],
  stepsize__: () => stepSize,
  treedepth__: (draw) => Math.ceil(Math.log2(leaps[draw] + 1)),
  n_leapfrog__: (draw) => leaps[draw],
  divergent__: (draw) => Number(diverged[draw]),
  energy__: (draw) => energy[draw]
})

/** As many draws of equal weight, by systematic resampling, since the format has no weights. */
const resampled = <A>({ draws, weights }: Posterior<A>): A[] =>
  evenPlaces(weights, draws.length).map((place) => draws[place])

const chainsOf = <A>(posterior: Pooled<A>): Chain<A>[] => {
  if (posterior.chains.length === 0) return [{ draws: resampled(posterior), figures: { lp__: () => 0 } }]
  const parts = leadingParts(Pooled.sourcesOf(posterior).recipe.parts)
  return posterior.chains.map(({ draws, transitions, stepSize, acceptance }, chain) => ({
    draws,
    stepSize,
    figures: {
      lp__: (draw) => parts[chain].logWeights[draw],
      ...(transitions ? figuresOf(transitions, stepSize ?? 1) : { accept_stat__: () => acceptance })
    }
  }))
}

/** The settings that readers look for, nested as CmdStan prints them. */
const preamble = ({ draws, stepSize }: Chain<unknown>, id: number): string[] =>
  [
    'stan_version_major = 2',
    'stan_version_minor = 36',
    'stan_version_patch = 0',
    'model = giry_model',
    'method = sample (Default)',
    '  sample',
    `    num_samples = ${draws.length}`,
    '    num_warmup = 0',
    '    save_warmup = 0',
    '    thin = 1',
    ...(stepSize === undefined
      ? ['    algorithm = fixed_param']
      : [
          '    algorithm = hmc',
          '      hmc',
          '        engine = nuts',
          '          nuts',
          `            max_depth = ${MAX_DEPTH}`
        ]),
    `id = ${id}`
  ].map((line) => `# ${line}`)

/**
 * The draws of a posterior as CSV files, one for each chain, as CmdStan writes them. `theta[0]` is the column `theta.1`.
 * Weighted draws are resampled into one chain.
 * @example
 * const { toCsv } = await import('giry-ts/bayes')
 * const [first] = toCsv(M.infer(M.map((theta) => ({ theta }))(M.dirichlet([1, 1])), { method: 'nuts', seed: 1 }))
 * assert.match(first, /^lp__,.*,energy__,theta\.1,theta\.2$/m)
 */
export const toCsv = <A>(posterior: Posterior<A>): ReadonlyArray<string> => {
  if (!(posterior instanceof Pooled)) throw invalid('toCsv', 'the posterior', posterior, 'a result of infer')
  const chains = chainsOf(posterior as Pooled<A>)
  const columns = columnsOf((posterior as Pooled<A>).draws, chains[0].draws.length)
  return chains.map((chain, index) => {
    const figures = Object.values(chain.figures)
    const header = [...Object.keys(chain.figures), ...columns.map(({ name }) => name)].join()
    const rows = chain.draws.map((draw, i) =>
      [...figures.map((of) => of(i)), ...columns.map(({ of }) => of(draw))].join()
    )
    return `${[...preamble(chain, index + 1), header, ...rows].join('\n')}\n`
  })
}
