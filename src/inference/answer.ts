import type { Answer } from '../laws/results.js'

export const sampledAnswer = (value: number, lower: number, upper: number): Answer => ({
  value,
  kind: 'sampled',
  lower,
  upper
})
