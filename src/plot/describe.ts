import { invalid } from '../errors/checks.js'
import { printable } from '../errors/show.js'
import type { Law, Posterior, Table } from '../index.js'
import { drawDraws } from './draws.js'
import { type Drawn, type Figure, short } from './figure.js'
import { drawLaw } from './law.js'
import { drawOutcomes, labelOf } from './outcomes.js'

/** What can be drawn: a table, a law, a posterior, an array of samples, or a `learningCurve`. */
export type Plottable =
  | Pick<Table<unknown>, 'kind' | 'entries' | 'unresolved'>
  | Law
  | Pick<Posterior<unknown>, 'method' | 'draws' | 'weights' | 'chains' | 'warnings'>
  | ReadonlyArray<unknown>
  | Figure

/** Options of `text`, `spec` and `svg`. */
export interface PlotOptions {
  /** Replaces the title, which by default says what the result is and how it was obtained. */
  readonly title?: string
  /** The name of the outcome on its axis. 'value' by default. */
  readonly label?: string
  /** Which numbers of compound draws to show, by the names in a posterior's summary: 'a' stands for all of `a[…]`. By default the first 8. */
  readonly components?: ReadonlyArray<string>
}

type Content = Omit<Figure, 'type'>

const inOneRow = (title: string, { panels, notes }: Drawn): Content => ({ title, notes, rows: [panels] })

const isList = (result: unknown): result is ReadonlyArray<unknown> => Array.isArray(result)

const contentOf = (result: Plottable, { label = 'value', components }: PlotOptions): Content | undefined => {
  const name = labelOf(label)
  if (isList(result))
    return result.length === 0
      ? undefined
      : { title: `${result.length} samples`, ...drawDraws(name, { draws: result }, components) }
  if ('rows' in result) return result
  if ('cdf' in result) return inOneRow(`Law (${result.kind}, ${result.method})`, drawLaw(name, result))
  if ('draws' in result) {
    const { rows, notes } = drawDraws(name, result, components)
    const doubts =
      result.warnings.length > 0 ? ['this posterior has warnings: read them before trusting it'] : []
    const title = `Posterior (sampled) by ${result.method}, ${result.draws.length} draws`
    return { title, rows, notes: [...notes, ...doubts] }
  }
  if (!('entries' in result && isList(result.entries))) return undefined
  const { panels, notes } = drawOutcomes(name, result.entries)
  const rest = result.unresolved > 0 ? [`${short(result.unresolved, 3)} of the mass is unresolved`] : []
  return inOneRow(`Table (${result.kind})`, { panels, notes: [...notes, ...rest] })
}

/** Decides what to draw for a result. */
export const describe = (result: Plottable, options: PlotOptions): Figure => {
  const content = result instanceof Object ? contentOf(result, options) : undefined
  if (content) return { ...content, type: 'figure', title: printable(options.title ?? content.title) }
  throw invalid(
    'plot',
    'the result',
    result,
    'from enumerate, law or infer, or an array of at least one sample'
  )
}
