// The one place where a method is chosen, for the queries, `explain` and the command.
import { GiryError, isRefusal } from '../errors/giry-error.js'
import { WeightedTable } from '../laws/discrete/table.js'
import { LawBase } from '../laws/mixed/summary.js'
import type { Law, Table } from '../laws/results.js'

/** The methods that describe a whole program, strongest first. */
export const METHODS = ['enumerate', 'law', 'sample', 'nuts', 'importance', 'smc', 'mh'] as const

/** Bounds that leave more than this unexplored are looser than any sample of the default size. */
export const MUCH_UNEXPLORED = 0.01

/** Whether a sample would describe the whole of a program better than this result does. */
export const isMuchUnexplored = (result: Table<unknown> | Law): boolean =>
  (result instanceof WeightedTable || result instanceof LawBase) && result.unexplored > MUCH_UNEXPLORED

/** What came of trying some methods in turn. */
export interface Choice<R> {
  /** The first result that was not loose, or else the first that was. Nothing if every method refused. */
  readonly best: R | undefined
  /** The first loose result, if a later method did better. */
  readonly passedOver: R | undefined
  readonly refusals: ReadonlyArray<GiryError>
}

/** Tries each method until one neither refuses nor gives a result that another might well improve on. */
export const choose = <R>(
  methods: ReadonlyArray<() => R>,
  isLoose: (result: R) => boolean = () => false
): Choice<R> => {
  const refusals: GiryError[] = []
  let loose: R | undefined
  for (const method of methods)
    try {
      const result = method()
      if (!isLoose(result)) return { best: result, passedOver: loose, refusals }
      loose ??= result
    } catch (error) {
      if (!isRefusal(error)) throw error
      refusals.push(error)
    }
  return { best: loose, passedOver: undefined, refusals }
}

/** The best result. If there is none, the last method's refusal is thrown. */
export const bestOf = <R>({ best, refusals }: Choice<R>): R => {
  if (best === undefined) throw refusals[refusals.length - 1]
  return best
}

/**
 * `law` calls an outcome that is no number invalid, which here only means that it is not the method to use. If the
 * fault is the model's, the next method meets it again.
 */
export const refusingOtherOutcomes =
  <R>(byLaw: () => R) =>
  (): R => {
    try {
      return byLaw()
    } catch (error) {
      const isInvalid = error instanceof GiryError && error.code === 'invalid-parameter'
      throw isInvalid ? new GiryError('unsupported', error.message) : error
    }
  }
