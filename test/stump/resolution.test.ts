import * as M from 'giry-ts'
import { success } from 'giry-ts/stump'
import { expect, it } from 'vitest'

it.for([
  ['gamma(1e-4, 1)', M.gamma(1e-4, 1)],
  ['beta(1e-300, 1)', M.beta(1e-300, 1)],
  ['logNormal(0, 1e-17)', M.logNormal(0, 1e-17)]
])('refuses %s, whose θ no double comes near enough to', ([, mu]) => {
  expect(() => success(mu, 1, 21, 0.1)).toThrow(/too concentrated/)
})

it.for([
  ['gamma(1e-3, 1)', M.gamma(1e-3, 1)],
  ['logNormal(0, 1e-7)', M.logNormal(0, 1e-7)]
])('gives %s the success of any continuous μ', ([, mu]) => {
  expect(success(mu, 1, 21, 0.1).value).toBeCloseTo(1 - 0.9 ** 22, 7)
})
