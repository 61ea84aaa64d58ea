// The questions that need a posterior's program. They and their answers are plain data, so a worker can take them.
import { ObservedModel } from '../density/pointwise.js'
import { invalid } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { exactEvaluator } from '../exact/evaluator.js'
import { normalized } from '../inference/estimate.js'
import type { Reading } from '../inference/keeping.js'
import type { Recipe } from '../inference/origin.js'
import { leadingParts, Pooled, type Posterior } from '../inference/posterior.js'
import { readEachDraw } from '../inference/replay.js'
import { isMarkov } from '../inference/settings.js'
import type { Observation } from '../machine/journal.js'
import { PlainLikelihood } from '../machine/likelihood.js'
import type { Node } from '../measure/node.js'
import { createRng, type Seed } from '../numeric/random.js'
import { Forward } from '../sampling/forward.js'
import { type LeftOut, leaveEachOut } from './leave-out.js'
import { countOf, picked } from './observations.js'

/** The most values over all draws: about 400 MB as plain numbers, and 1 GB in single precision. */
const MAX_VALUES = 50_000_000
const MAX_LEFT_OUT = 250_000_000
/** Past this many log likelihoods, `loo` holds them in single precision, which is still far finer than its error. */
const MAX_DOUBLES = 8_000_000

/** With fewer log likelihoods than this, plain runs are about as quick. */
const WORTH_RECORDING = 500_000

type Numbers = Record<number, number> & { readonly length: number }

interface About {
  readonly name: string | undefined
}

export type Question =
  | (About & { readonly operation: 'observed' | 'logLikelihood' | 'loo' })
  | (About & { readonly operation: 'predictive'; readonly seed: Seed; readonly repeats: number })

/** An answer is a list of these. */
interface Items {
  readonly observed: unknown
  readonly logLikelihood: ReadonlyArray<number>
  readonly loo: LeftOut
  /** For one draw, `repeats` sets of data. */
  readonly predictive: ReadonlyArray<ReadonlyArray<unknown>>
}

/** Answers one question about the runs of one posterior. */
class Study {
  private readonly logWeights: Float64Array

  constructor(
    private readonly node: Node,
    private readonly recipe: Recipe,
    private readonly question: Question
  ) {
    const logs = Float64Array.from(leadingParts(recipe.parts).flatMap(({ logWeights }) => logWeights))
    const { logTotal } = normalized(isMarkov(recipe.settings.method) ? logs.fill(0) : logs)
    this.logWeights = logs.map((log) => log - logTotal)
  }

  answer(): ReadonlyArray<unknown> {
    const { question } = this
    switch (question.operation) {
      case 'observed':
        return this.each(Infinity, (made) => made.flatMap(({ values }) => values)).next().value as unknown[]
      case 'logLikelihood':
        return this.logLikelihoods(MAX_VALUES, (count) => new Array<number>(count).fill(0))
      case 'loo': {
        const isLarge = (count: number): boolean => count * this.logWeights.length > MAX_DOUBLES
        const rows = this.logLikelihoods(
          MAX_LEFT_OUT,
          (count) => new (isLarge(count) ? Float32Array : Float64Array)(count)
        )
        return leaveEachOut(rows, this.logWeights)
      }
      case 'predictive':
        return this.predictions(question.seed, question.repeats)
    }
  }

  private each<R>(limit: number, reading: Reading<R>): Generator<R> {
    const { operation, name } = this.question
    const draws = this.logWeights.length
    return readEachDraw(operation, this.node, this.recipe, (all) => {
      const made = picked(operation, all, name)
      if (countOf(made) * draws <= limit) return reading(made)
      throw new GiryError(
        'budget-exceeded',
        `${operation}: ${countOf(made)} observations in each of ${draws} draws are too many to keep. Infer with a ` +
          'lower n, or pick some by name.'
      )
    })
  }

  private logLikelihoods<Row extends Numbers>(limit: number, newRow: (count: number) => Row): Row[] {
    const { operation } = this.question
    const likelihood = new PlainLikelihood(operation, exactEvaluator, this.recipe.settings.densities)
    const rowOf = (made: ReadonlyArray<Observation>): Row => {
      const row = newRow(countOf(made))
      let place = 0
      for (const { source, values } of made)
        for (const value of values)
          row[place++] = likelihood.ofAll(source, values.length === 1 ? values : [value])
      return row
    }
    const plainRows = this.each(limit, rowOf)
    const first = plainRows.next().value as Row
    const rows = this.recordedRows(first, newRow) ?? [first, ...plainRows]
    if (rows.every(({ length }) => length === rows[0].length)) return rows
    throw new GiryError(
      'unsupported',
      `${operation}: the runs make different numbers of observations. Name those that all make, and pick them.`
    )
  }

  /** The rows from a recording, if they are many and every draw has its point. It must agree with a plain run's `first`. */
  private recordedRows<Row extends Numbers>(first: Row, newRow: (count: number) => Row): Row[] | undefined {
    const { settings, parts } = this.recipe
    const { name } = this.question
    const points = leadingParts(parts).flatMap((part) => part.points ?? [])
    if (points.length < this.logWeights.length || points.length * first.length < WORTH_RECORDING)
      return undefined
    const model = new ObservedModel(this.node, settings.budget, settings.densities)
    const pointwise = model.pointwise(
      Float64Array.from(points[0]),
      (each) => name === undefined || each.name === name
    )
    if (!pointwise) return undefined
    const rows = points.map((point) => {
      const row = newRow(first.length)
      pointwise(Float64Array.from(point), row)
      return row
    })
    const isNear = (log: number, i: number): boolean => Math.abs(log - first[i]) <= 1e-6 * (1 + Math.abs(log))
    return rows[0].length === first.length && Array.from(rows[0]).every(isNear) ? rows : undefined
  }

  private predictions(seed: Seed, repeats: number): Items['predictive'][] {
    const machine = new Forward('predictive', createRng(seed), 'reject')
    const dataFrom = (made: ReadonlyArray<Observation>): unknown[] => {
      const data: unknown[] = []
      for (const { source, values } of made)
        for (let i = 0; i < values.length; i++) data.push(machine.accepted(source))
      return data
    }
    return [
      ...this.each(MAX_VALUES / repeats, (made) => Array.from({ length: repeats }, () => dataFrom(made)))
    ]
  }
}

export const answer = (node: Node, recipe: Recipe, question: Question): ReadonlyArray<unknown> =>
  new Study(node, recipe, question).answer()

/** Answers a question wherever the posterior's program is. */
export const ask = <Q extends Question>(
  posterior: Posterior<unknown>,
  question: Q
): ReadonlyArray<Items[Q['operation']]> => {
  const { origin, recipe } = posterior instanceof Pooled ? Pooled.sourcesOf(posterior) : {}
  if (!origin || !recipe)
    throw invalid(
      question.operation,
      'the posterior',
      posterior,
      'one that knows its model: from infer, inferAsync, inferParallel or inferQueued'
    )
  const items = 'node' in origin ? answer(origin.node, recipe, question) : origin.askWorker(recipe, question)
  return items as ReadonlyArray<Items[Q['operation']]>
}
