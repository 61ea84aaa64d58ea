import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { standardScore, weightedProgram } from '../support/weighted.js'

const SIZES = { importance: 4000, smc: 2000, mh: 500, nuts: 500 }
const programs = Array.from({ length: 60 }, (_, seed) => weightedProgram(M, seed))

// Five standard errors on at most 60 means give a false alarm once in 30,000 times. The mean square of 20 or
// more passes 3 less than once in 100,000 times, and shows a small bias that all of them share.
const isSound = (scores: number[]) =>
  scores.every((z) => Math.abs(z) < 5) && scores.reduce((sum, z) => sum + z * z, 0) / scores.length < 3

const scoresOf = (method: M.Method, bias: number): number[] =>
  programs
    .map((program, seed) =>
      standardScore(
        M,
        { ...program, mean: program.mean + bias },
        { method, seed, n: SIZES[method], warmup: 200 }
      )
    )
    .filter((score) => score !== undefined)

it.each(['importance', 'smc', 'mh', 'nuts'] as const)(
  '%s is right on generated weighted programs, or warns',
  (method) => {
    const scores = scoresOf(method, 0)
    expect(scores.length).toBeGreaterThanOrEqual(20)
    expect(isSound(scores), scores.map((z) => z.toFixed(1)).join(' ')).toBe(true)
  }
)

it('catches a planted bias', () => {
  expect(isSound(scoresOf('importance', 0.02))).toBe(false)
})
