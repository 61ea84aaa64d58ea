// The mean of a polynomial of degree 2 follows from two moments. Trying a function at some points could never show
// that it is one, but its text can, if that is arithmetic on its parameter and on numbers.
import { Weight } from '../numeric/weight.js'

/** The coefficients of 1, x and x², without those that are beyond its degree. */
export type Polynomial = ReadonlyArray<Weight>

export const IDENTITY: Polynomial = [Weight.ZERO, Weight.ONE]

const MAX_TERMS = 3
const MAX_TEXT = 200

const PARAMETER = String.raw`\(\s*([\w$]+)\s*\)`
// A line break after `return` would end the statement.
const BLOCK = String.raw`\{\s*return\b[ \t]*([^\s;}][^;}]*);?\s*\}`
const FUNCTION = new RegExp(
  String.raw`^(?:(?:${PARAMETER}|([\w$]+))\s*=>\s*(?:${BLOCK}|([^{]+))|function\s*[\w$]*\s*${PARAMETER}\s*${BLOCK})$`
)
const TOKEN = /\*\*|\+\+|--|[\d.][\w.]*(?:(?<=e)[+-]\d+)?|[\w$]+|\S/g
const NUMBER = /^(?!0\d)(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/

type Parsed = Polynomial | undefined

const sum = (a: Parsed, b: Parsed): Parsed =>
  a && b && (a.length < b.length ? b : a).map((_, i) => (a.at(i) ?? Weight.ZERO).add(b.at(i) ?? Weight.ZERO))

const product = (a: Parsed, b: Parsed): Parsed => {
  if (!a || !b || a.length + b.length - 1 > MAX_TERMS) return undefined
  const terms = new Array<Weight>(a.length + b.length - 1).fill(Weight.ZERO)
  a.forEach((x, i) => b.forEach((y, j) => (terms[i + j] = terms[i + j].add(x.mul(y)))))
  return terms
}

const negative = (a: Parsed): Parsed => a?.map((term) => term.neg())

const reciprocal = (a: Parsed): Parsed =>
  a?.length === 1 && !a[0].isZero ? [Weight.ONE.div(a[0])] : undefined

const parse = (expression: string, parameter: string): Parsed => {
  const tokens = (expression.match(TOKEN) ?? []).reverse()
  const takes = (token: string): boolean => tokens.at(-1) === token && tokens.pop() === token

  const atom = (): Parsed => {
    if (takes(parameter)) return IDENTITY
    if (takes('(')) {
      const inner = terms()
      return takes(')') ? inner : undefined
    }
    const token = tokens.pop() ?? ''
    return NUMBER.test(token) && Number.isFinite(Number(token)) ? [Weight.of(Number(token))] : undefined
  }
  const power = (): Parsed => {
    if (takes('-')) return negative(power())
    const base = atom()
    if (!takes('**')) return base
    return takes('2') ? product(base, base) : undefined
  }
  const factors = (): Parsed => {
    for (let all = power(); ;)
      if (takes('*')) all = product(all, power())
      else if (takes('/')) all = product(all, reciprocal(power()))
      else return all
  }
  const terms = (): Parsed => {
    for (let all = factors(); ;)
      if (takes('+')) all = sum(all, factors())
      else if (takes('-')) all = sum(all, negative(factors()))
      else return all
  }

  const whole = terms()
  return tokens.length === 0 ? whole : undefined
}

/** The polynomial of degree at most 2 that a function of a number is, if its text shows that. */
export const polynomialOf = (f: (x: never) => unknown): Polynomial | undefined => {
  if (f === Number) return IDENTITY
  const text = Function.prototype.toString.call(f)
  const parts = text.length > MAX_TEXT ? undefined : FUNCTION.exec(text)?.slice(1).filter(Boolean)
  return parts && parse(parts[1], parts[0])
}
