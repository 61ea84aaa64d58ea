import { expect, it, vi } from 'vitest'

it('reliability prints what the series-parallel formula gives', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined)
  await import('../../examples/reliability.js')
  const [hot, mild] = [0.1, 0.01].map((failure) => (1 - failure ** 2) ** 50)
  const works = 0.05 * hot + 0.95 * mild
  const expected = [works, (0.05 * (1 - hot)) / (1 - works)]
  expect(log.mock.calls.map(([line]) => line.split(' = ')[1])).toEqual(
    expected.map((p) => `${p.toFixed(6)} (exact)`)
  )
})
