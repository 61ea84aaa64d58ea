import type { Analysis } from './analysis.js'
import { byId, write } from '../site/dom.js'
import { brief } from './scale.js'

const LONGEST_FRACTION = 32

/** Only a certainty is shown as 1. */
const chance = ({ value, fraction }: Analysis['success']): string => {
  if (fraction === '1') return '1'
  if (value > 0.99999) return '> 0.99999'
  return value < 1e-4 ? brief(value) : value.toFixed(5)
}

const kindOf = ({ kind, fraction }: Analysis['success']): string => {
  if (!fraction?.includes('/')) return kind
  if (fraction.length <= LONGEST_FRACTION) return `${kind}: ${fraction}`
  return `${kind}, with a ${fraction.split('/')[1].length}-digit denominator`
}

const draws = (n: number): string => `${n + 1} ${n === 0 ? 'draw' : 'draws'}`

export const showVerdict = ({
  success,
  bound,
  holds,
  n,
  theoremIndex,
  leastIndex,
  theta
}: Analysis): void => {
  write('success', chance(success))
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
