import { expect, it, vi } from 'vitest'

it('diagnosis prints what summing over the causes gives', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined)
  await import('../../examples/diagnosis.js')
  const flu = (0.25 * 0.1 + 0.75 * 0.01) * 0.9 * 0.8
  const coldOnly = (0.25 * 0.9 * 0.3 + 0.75 * 0.99 * 0.1) * 0.2 * 0.8
  const neither = (0.25 * 0.9 * 0.7 + 0.75 * 0.99 * 0.9) * 0.01 * 0.05
  const expected = [flu / (flu + coldOnly + neither), (0.7 * flu) / (0.7 * flu + 0.02 * (coldOnly + neither))]
  expect(log.mock.calls.map(([line]) => line.split(' = ')[1])).toEqual(
    expected.map((p) => `${p.toFixed(6)} (exact)`)
  )
})
