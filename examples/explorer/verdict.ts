import type { Analysis } from './analysis.js'
import { byId, write } from '../site/dom.js'

const LONGEST_FRACTION = 32
const LEAST_DIGITS = 5
const MOST_DIGITS = 15

/** The chance of success, with enough digits to agree with the verdict. Only a certainty is shown as 1. */
export const chance = ({
  success: { value },
  isCertain,
  bound,
  holds
}: Pick<Analysis, 'success' | 'isCertain' | 'bound' | 'holds'>): string => {
  if (isCertain) return '1'
  if (value === 0) return '0'
  for (let digits = LEAST_DIGITS; digits <= MOST_DIGITS; digits++) {
    const nines = `0.${'9'.repeat(digits)}`
    if (holds && value > Number(nines) && Number(nines) >= bound) return `> ${nines}`
    const text = value < 1e-4 ? value.toExponential(digits - 2) : value.toFixed(digits)
    if (Number(text) < 1 && Number(text) >= bound === holds) return text
  }
  return `${holds ? '≥' : '<'} ${bound}`
}

const kindOf = ({ kind, fraction }: Analysis['success']): string => {
  if (!fraction?.includes('/')) return kind
  if (fraction.length <= LONGEST_FRACTION) return `${kind}: ${fraction}`
  return `${kind}, with a ${fraction.split('/')[1].length}-digit denominator`
}

const draws = (n: number): string => `${n + 1} ${n === 0 ? 'draw' : 'draws'}`

export const showVerdict = (analysis: Analysis): void => {
  const { success, bound, holds, n, theoremIndex, leastIndex, theta } = analysis
  write('success', chance(analysis))
  write('kind', kindOf(success))
  write('verdict', `${holds ? 'Reaches' : 'Falls short of'} 1 − δ = ${bound} with ${draws(n)}`)
  byId('verdict', HTMLElement).className = holds ? 'holds' : 'short'
  write('theorem-index', `n = ${theoremIndex}`)
  write('theorem-draws', `${draws(theoremIndex)}, for any μ`)
  write('least-index', `n = ${leastIndex}`)
  write('least-draws', draws(leastIndex))
  write(
    'theta-note',
    theta === undefined
      ? 'There is no θ: less than ε lies up to t, so the learner cannot fail.'
      : '[θ, t] is the shortest interval up to t with mass at least ε. One draw in it is enough.'
  )
}
