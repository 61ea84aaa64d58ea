import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { replyTo } from '../../examples/explorer/analysis.js'
import { families } from '../../examples/explorer/families.js'
import { fromHash, newPart, noteOnLink, presets, toHash } from '../../examples/explorer/state.js'
import { chance } from '../../examples/explorer/verdict.js'
import { root } from '../support/manual.js'
import { typeErrors } from '../support/typecheck.js'

const ask = (hash) => replyTo({ state: fromHash(hash) })
const sum = (xs) => xs.reduce((a, b) => a + b, 0)
const massOf = ({ range: [from, to], atoms, density }) =>
  sum(atoms.map(([, mass]) => mass)) + sum(density.map((height) => (height * (to - from)) / density.length))

describe('the explorer', () => {
  it('type-checks', () => expect(typeErrors(join(root, 'examples/explorer'))).toBe(''))

  it('meets the bound exactly on a uniform μ', () => {
    const { analysis } = ask('mu=uniform(0,1)&target=0.5')
    expect(analysis).toMatchObject({ n: 21, theoremIndex: 21, leastIndex: 21, theta: 0.4, holds: true })
    for (const [n, success] of analysis.curve) expect(success).toBeCloseTo(1 - 0.9 ** (n + 1), 12)
  })

  it('counts a tie at ε as a success, on the curve too', () => {
    const { analysis } = ask('mu=uniformInt(1,100)&target=50')
    expect(analysis).toMatchObject({ theta: 41, goodFrom: 40, leastIndex: 19 })
    for (const [n, success] of analysis.curve) expect(success).toBeCloseTo(1 - 0.89 ** (n + 1), 12)
  })

  it('draws the learned law with its atom at 0', () => {
    const { learned, goodFrom } = ask('mu=3*uniform(0,1)&mu=4*dirac(2)&target=0.5&n=0').analysis
    expect(goodFrom).toBeCloseTo(0.5 - 0.7 / 3, 12)
    expect(learned.atoms).toEqual([[0, expect.closeTo(11 / 14, 12)]])
    expect(learned.density[10]).toBeCloseTo(3 / 7, 9)
  })

  it.for([
    ...presets.map(([, hash]) => hash),
    ...Object.keys(families).map((name) => toHash({ ...fromHash(''), parts: [newPart(name, '1')] })),
    'mu=beta(0.1,0.1)',
    'mu=normal(0.5,1e-7)',
    'mu=dirac(0)&target=0',
    'mu=uniformInt(1,5000)&target=300',
    'mu=exponential(1)&epsilon=0.0001&delta=1e-9&n=1000000'
  ])('shows nearly all the mass of both laws for %s', (hash) => {
    const { examples, learned, curve, n, success } = ask(hash).analysis
    for (const shape of [examples, learned]) expect(Math.abs(massOf(shape) - 0.995)).toBeLessThan(0.0051)
    expect(new Map(curve).get(n)).toBeCloseTo(success.value, 9)
  })

  it.for([
    ['epsilon=1', 'epsilon'],
    ['delta=NaN', 'delta'],
    ['target=-1', 'target'],
    ['target=', 'target'],
    ['n=1.5', 'n'],
    ['n=1e99', 'n'],
    ['mu=dirac(1)&mu=uniform(2,1)', 'part-1'],
    ['mu=uniform(-1,1)', 'part-0'],
    ['mu=poisson(1e9)', 'part-0'],
    ['mu=binomial(1e15,0.3)', 'part-0'],
    ['mu=uniformInt(0,1e15)', 'part-0'],
    ['mu=uniform(0)', 'part-0'],
    ['mu=dirac(0,1)', 'part-0'],
    ['mu=-1*dirac(0)', 'part-0'],
    ['mu=constructor(1)', 'part-0'],
    ['mu=__proto__(1)', 'part-0'],
    ['mu=%E0%A4%A', 'part-0'],
    ['mu=0*dirac(0)', 'mu'],
    [Array(13).fill('mu=dirac(1)').join('&'), 'mu']
  ])('puts the complaint about %s by %s', ([hash, place]) => {
    expect(Object.keys(ask(hash).complaints)).toEqual([place])
  })

  it.for([
    ['mu=normal(0.5,-1)', ['parameter-0-1']],
    ['mu=dirac(1)&mu=x*gamma(y,4)', ['weight-1', 'parameter-1-0']],
    ['mu=uniform(0.5,0.2)', ['parameter-0-0', 'parameter-0-1']],
    ['mu=beta(-1,-1)&delta=2', ['delta', 'parameter-0-0', 'parameter-0-1']],
    ['mu=0*dirac(0)&mu=0*dirac(1)', ['weight-0', 'weight-1']],
    ['mu=cauchy(0,1)', ['family-0']]
  ])('marks the fields at fault in %s', ([hash, marked]) => expect(ask(hash).marked).toEqual(marked))

  it.for([
    ['#mu=0.7*uniform(0,1)&targ', /ignored: “targ”.*Missing from this link: target, epsilon, delta\./],
    ['#mu=dirac(1)&amp;target=1&amp;n=2', /“amp;target”, “amp;n”.*Replace each “&amp;”.*target = 0.7/],
    ['#mu=dirac(1)&target=1&eps=0.01&delta=0.1', /“eps”.*Missing from this link: epsilon\./],
    ['#target=1&target=2&epsilon=0.1&delta=0.1', /Missing from this link: mu\..*twice in this link: target/],
    ['', /^$/],
    ...presets.map(([, hash]) => [hash, /^$/])
  ])('says how it departs from the link %s', ([hash, note]) => expect(noteOnLink(hash)).toMatch(note))

  it('takes a decimal comma, unless it could group thousands', () => {
    const parts = [{ family: 'uniform', weight: '0,5', parameters: ['0', '2,0'] }]
    const state = { parts, target: '1,5', epsilon: '0,2', delta: ',1', n: '' }
    for (const read of [state, fromHash(toHash(state))])
      expect(replyTo({ state: read }).analysis).toMatchObject({ theta: 1.1, bound: 0.9, n: 10 })
    expect(ask('n=1,000').complaints.n).toContain('Write 1000 or 1.000')
  })

  it('keeps a wrong parameter in its own field, and still reads a link that is escaped throughout', () => {
    for (const text of ['1,000', '1,2,3', '(2*3)', '%2c']) {
      const parts = [{ family: 'uniform', weight: text, parameters: [text, '1'] }]
      expect(fromHash(toHash({ ...fromHash(''), parts })).parts).toEqual(parts)
    }
    expect(fromHash('mu=1%2Auniform%280%2C1%29').parts[0].parameters).toEqual(['0', '1'])
  })

  // On a uniform μ the chance is 1 − (1 − ε)^(n + 1).
  it.for([
    ['target=0.1', '1'],
    ['mu=uniform(0,1)&epsilon=0.005&delta=0.005&n=1056', '0.9949997'],
    ['mu=uniform(0,1)&epsilon=0.005&delta=0.005&n=1057', '0.99502'],
    ['mu=uniform(0,1)&epsilon=0.5&delta=1e-9&n=19', '0.999999'],
    ['mu=uniform(0,1)&epsilon=0.5&delta=1e-9&n=99', '> 0.999999999'],
    ['mu=exponential(1)&epsilon=0.1&n=5000', '> 0.99999'],
    ['mu=uniform(0,1)&epsilon=0.123454&delta=0.876546&n=0', '0.123454']
  ])('shows the chance for %s as %s', ([hash, text]) => expect(chance(ask(hash).analysis)).toBe(text))

  it('gets back from the URL whatever was typed in a setting', () => {
    const text = fc.string({ unit: 'grapheme' })
    fc.assert(
      fc.property(fc.record({ target: text, epsilon: text, delta: text, n: text }), (settings) => {
        const state = { ...settings, parts: [{ family: 'gamma', weight: '1e+2', parameters: ['2', ''] }] }
        expect(fromHash(toHash(state))).toEqual(state)
      }),
      { seed: 1 }
    )
  })
})
