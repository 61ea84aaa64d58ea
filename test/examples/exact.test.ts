import { ratio } from 'giry-ts'
import { expect, it } from 'vitest'
import { answersOf, linesOf } from '../support/examples.js'

it('stump', async () => {
  const output = (await linesOf('stump')).join('\n')
  for (const part of [
    '1/243',
    '4651/7776',
    'mean 49.989984248479',
    '0.9015229098',
    '0.9374764978',
    'θ = 0 and μ[θ, t] = 1/2'
  ])
    expect(output).toContain(part)
})

it('dice', async () => {
  let sums = [1]
  for (let die = 0; die < 100; die++)
    sums = Array.from({ length: sums.length + 6 }, (_, total) =>
      [1, 2, 3, 4, 5, 6].reduce((p, face) => p + (sums[total - face] ?? 0) / 6, 0)
    )
  const tail = sums.slice(380).reduce((a, b) => a + b)
  expect(await answersOf('dice')).toEqual([
    '13.825000 (exact 553/40)',
    '12.244599 (exact 15869/1296)',
    '0.000772 (exact 1/1296)',
    `${tail.toFixed(6)} (exact)`
  ])
})

it('poker', async () => {
  const hands = [40, 624, 3744, 5108, 10_200, 54_912, 123_552, 1_098_240, 1_302_540]
  const printed = (await linesOf('poker')).map((line) => line.split(' ').at(-1))
  expect(printed).toEqual(hands.map((count) => String(ratio(count, 2_598_960))))
})

it('monty-hall', async () => {
  expect(await linesOf('monty-hall')).toEqual(['P(stay wins) = 1/3 (exact)', 'P(switch wins) = 2/3 (exact)'])
})

it('pac-bound', async () => {
  const [continuous, die] = [0.9, 5 / 6].map((miss) => (1 - miss ** 29).toFixed(6))
  expect(await linesOf('pac-bound')).toEqual([
    `uniform(0, 1): 29 draws succeed with ${continuous} (exact) ≥ 0.95; 29 would do`,
    `exponential(1): 29 draws succeed with ${continuous} (closed-form) ≥ 0.95; 29 would do`,
    `a die: 29 draws succeed with ${die} (exact) ≥ 0.95; ${Math.ceil(Math.log(0.05) / Math.log(5 / 6))} would do`
  ])
})

it('indian-gpa', async () => {
  expect(await answersOf('indian-gpa')).toEqual(['5/7 (exact)', '1 (exact)', '0 (exact)'])
})

it('insurance', async () => {
  const beyond = (loss) => 0.2 * Math.exp(-loss / 2000)
  const expected = [
    1 - beyond(500),
    beyond(5500),
    2000 * Math.log(4) - 500,
    2000 * (beyond(500) - beyond(5500))
  ]
  expect(await answersOf('insurance')).toEqual(
    expected.map((x, i) => `${x.toFixed(6)} (${i < 3 ? 'closed-form' : 'numeric'})`)
  )
})

it('hidden-markov', async () => {
  let [rain, log] = [1, 0]
  for (let day = 0; day < 1000; day++) {
    const prior = 0.3 + 0.4 * rain
    const [wet, dry] = day % 3 !== 2 ? [0.9 * prior, 0.1 * (1 - prior)] : [0.1 * prior, 0.9 * (1 - prior)]
    ;[rain, log] = [wet / (wet + dry), log + Math.log(wet + dry)]
  }
  expect(await answersOf('hidden-markov')).toEqual([rain, log].map((x) => `${x.toFixed(6)} (exact)`))
})

it('craps', async () => {
  expect(await answersOf('craps')).toEqual(['244/495 (exact)'])
})
