'use giry'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, test } from 'vitest'
import { asCompiled, asWritten } from './support/load.js'

const unit = M.uniform(0, 1)
const fraction = (answer) => `${answer.kind} ${answer.rational}`

describe('plain arithmetic has a closed form', () => {
  const excess = (loss, deductible) => Math.max(loss - deductible, 0)

  test('in Do steps, helpers and events', () => {
    const paid = pipe(
      M.Do,
      M.bind('loss', () => M.uniform(0, 10)),
      M.let('paid', ({ loss }) => excess(loss, 4))
    )
    expect(fraction(M.probability(paid, ({ paid }) => !paid || paid / 2 > 2.5))).toBe('exact 1/2')
    expect(fraction(M.expectation(paid, ({ paid }) => paid))).toBe('exact 9/5')
  })

  test('through sort, spread and Math.floor', () => {
    expect(fraction(M.probability(unit, (x) => [0.25, x, 0.75].sort((a, b) => a - b)[1] === 0.25))).toBe(
      'exact 1/4'
    )
    expect(fraction(M.probability(unit, (x) => Math.min(...[x, 0.5]) === 0.5))).toBe('exact 1/2')
    expect(fraction(M.expectation(unit, (x) => 1 + Math.floor(6 * x)))).toBe('exact 7/2')
  })

  test('in a loop that uses up each draw', () => {
    const tries = M.gen(function* () {
      for (;;) {
        const x = yield* unit
        if (x < 0.1) return true
        if (x > 0.7) return false
      }
    })
    expect(fraction(M.probability(tries, (won) => won))).toBe('exact 1/4')
  })

  test('in a running maximum, as a law with its atom', () => {
    const stump = M.gen(function* () {
      let threshold = 0
      for (let i = 0; i < 200; i++) {
        const x = yield* M.exponential(1)
        if (x <= 0.01) threshold = Math.max(threshold, x)
      }
      return threshold
    })
    const law = M.law(stump)
    expect(law.method).toBe('closed-form')
    expect(law.mass(0)).toBeCloseTo(Math.exp(-2), 12)
  })
})

describe('an undecided value is never seen for what it is', () => {
  const plain = asWritten(`
    exports.kind = function kind(x) { return typeof x }
    exports.call = function call(f) { return typeof f() }
    exports.keep = (items) => () => typeof items[0]
    exports.second = function* (m) { return typeof (yield* m) }`)

  test.each([
    ["typeof x === 'number' && !!x && x != null", undefined],
    ['(({ toFixed }) => toFixed !== undefined)(x)', /a pattern that takes toFixed/],
    ['!(x instanceof Object)', /needs it as a plain number/],
    ['(x.value ?? x) === x && Object.keys({ ...x }).length === 0', /needs it as a plain number/],
    [
      "`${x}`[0] === '0' && (x + '')[0] === '0' && x % 1 === x && (x | 0) === 0",
      /needs it as a plain number/
    ],
    ['[x * 2].includes(x * 2) && new Map([[x * 2, true]]).get(x * 2)', /includes/],
    ['JSON.stringify({ x }).startsWith(\'{"x":0\')', /stringify/],
    ["plain.kind(x) === 'number'", /line 3 of model.js passes it to kind, which is not compiled/],
    ["plain.call(() => x) === 'number'", /passes it to call/],
    [
      "((xs) => { const kind = plain.keep(xs); xs.push(x); return kind() === 'number' })([])",
      /puts it where/
    ],
    ["x < 2 && (yield* plain.second(M.uniform(0, 1))) === 'number'", /puts it where/],
    ["(yield* pipe(M.of(x), M.map(plain.kind))) === 'number'", /passes it to kind/]
  ])('%s', (claim, obstacle) => {
    const source = `exports.model = M.gen(function* () { const x = yield* M.uniform(0.1, 0.9)\nreturn ${claim} })`
    const { model } = asCompiled(source, plain)
    const answer = M.probability(model, (holds) => holds, { sampling: false })
    expect(answer.value).toBeCloseTo(1, 9)
    if (obstacle) expect(answer.notes.join()).toMatch(obstacle)
    else expect(answer.kind).toBe('exact')
  })
})
