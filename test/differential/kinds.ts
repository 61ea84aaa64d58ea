// The mix of programs that bench/suites/generated.js runs. Each check is a light form of one that the tests make.
import assert from 'node:assert/strict'
import * as M from 'giry-ts'
import { standardScore, weightedProgram } from '../support/weighted.js'
import { compareMutation, compareSampledMutation, SAMPLERS } from './compare-mutation.js'
import { compareContinuous, compareDiscrete, DISCRETE_CHECKS } from './compare.js'
import { generateMutation } from './generate-mutation.js'
import { generate } from './generate.js'
import { checkRepeatable, checkUnits, QUESTIONS } from './invariants.js'
import { NoVerdict } from './plain.js'
import { survey } from './survey.js'

const [discrete, symbolic, plain] = (['discrete', 'symbolic', 'plain'] as const).map(
  (mode) => (seed: number) => generate(seed, mode)
)

/** Takes turns among the options. The divisor keeps the turn apart from a weighted program's form. */
const inTurn = <A>(options: ReadonlyArray<A>, seed: number) => options[Math.floor(seed / 2) % options.length]

const repeatable =
  (...questions: Array<keyof typeof QUESTIONS>) =>
  (code: string, seed: number) =>
    checkRepeatable(code, QUESTIONS[inTurn(questions, seed)])

const UNITS = [2 ** -400, 2 ** -40, 2 ** 40, 2 ** 400]

const checkWeighted = (_code: string, seed: number) => {
  const method = inTurn(['importance', 'smc', 'mh', 'nuts'], seed)
  const n = method === 'mh' || method === 'nuts' ? 300 : 1000
  const score = standardScore(M, weightedProgram(M, seed), { method, seed, n, warmup: 150 })
  if (score === undefined) throw new NoVerdict()
  assert.ok(Math.abs(score) < 6, `${method} is ${score} standard errors out`)
  return ['compared']
}

/** Each kind has its share of every 1,000 seeds, a writer of programs, and a check. */
const KINDS: Record<string, [number, Parameters<typeof survey>[1], Parameters<typeof survey>[2]]> = {
  discrete: [
    820,
    discrete,
    (code, seed) =>
      compareDiscrete(code, { maxPaths: 100, draws: 20, checks: [inTurn(DISCRETE_CHECKS, seed)] })
  ],
  'discrete, repeated': [50, discrete, repeatable('enumerate', 'sample')],
  mutating: [50, generateMutation, (code) => compareMutation(code, 40)],
  'mutating, sampled': [
    32,
    generateMutation,
    (code, seed) => compareSampledMutation(code, inTurn(SAMPLERS, seed), { maxPaths: 40, draws: 40 })
  ],
  'mutating, repeated': [16, generateMutation, repeatable('enumerate', 'sample', 'infer')],
  symbolic: [4, symbolic, (code) => compareContinuous(code, 1000)],
  'symbolic, repeated': [10, symbolic, repeatable('law', 'sample', 'infer')],
  'symbolic, in other units': [
    8,
    symbolic,
    (code, seed) => checkUnits(code, 'symbolic', inTurn(UNITS, seed))
  ],
  plain: [1, plain, (code) => compareContinuous(code, 1000)],
  'plain, in other units': [1, plain, (code, seed) => checkUnits(code, 'plain', inTurn(UNITS, seed))],
  weighted: [8, (seed) => `weightedProgram(M, ${seed}).model`, checkWeighted]
}

const KIND_OF_SEED = Object.entries(KINDS).flatMap(([name, [share]]) => Array<string>(share).fill(name))

export const kindNames = Object.keys(KINDS)

/** Checks those of the seeds that belong to a kind. */
export const surveyKind = (name: string, seeds: ReadonlyArray<number>) => {
  const [, write, check] = KINDS[name]
  return survey(
    seeds.filter((seed) => KIND_OF_SEED[seed % KIND_OF_SEED.length] === name),
    write,
    check
  )
}
