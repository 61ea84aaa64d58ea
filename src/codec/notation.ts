import { show } from '../errors/show.js'
import { badInput } from '../io/input.js'

/** The deepest that arrays and calls may nest. */
export const MAX_NESTING = 100

const TOKEN =
  /\s*(?:(?<fraction>-?\d+ *\/ *\d+(?![\d.]))|(?<number>[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|Infinity))|(?<name>[A-Za-z_][\w.]*)|(?<text>"[^"\n]*"|'[^'\n]*')|(?<sign>\S)|$)/y

interface Token {
  readonly kind: 'fraction' | 'number' | 'name' | 'text' | 'sign' | 'end'
  readonly text: string
  readonly start: number
}

const KINDS = ['fraction', 'number', 'name', 'text', 'sign'] as const

const unescaped = (text: string): string =>
  text
    .replaceAll('\\/', '/')
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))

/** Reads JSON in which `name(a, b)` may stand for `["name", a, b]`, and `1/3` for `"1/3"`. Nothing is run. */
export const parseNotation = (source: string): unknown => {
  const pattern = new RegExp(TOKEN)
  const scan = (): Token => {
    const groups: Partial<Record<string, string>> = pattern.exec(source)?.groups ?? {}
    const kind = KINDS.find((name) => groups[name] !== undefined) ?? 'end'
    const text = groups[kind] ?? ''
    return { kind, text, start: pattern.lastIndex - text.length }
  }
  let next = scan()
  const take = (): Token => {
    const taken = next
    next = scan()
    return taken
  }
  const refuse = ({ kind, text, start }: Token, expected: string): Error => {
    const lines = source.slice(0, start).split('\n')
    return badInput(
      `MeasureSpec: line ${lines.length}, column ${lines[lines.length - 1].length + 1}`,
      `found ${kind === 'end' ? 'the end' : show(text)}, but expected ${expected}`
    )
  }
  const skip = (sign: string): boolean => next.text === sign && Boolean(take())
  const until = <A>(closing: string, item: () => A): A[] => {
    const items: A[] = []
    while (!skip(closing)) {
      items.push(item())
      if (next.text !== closing && !skip(',')) throw refuse(next, `',' or '${closing}'`)
    }
    return items
  }
  const value = (depth: number): unknown => {
    const token = take()
    const { kind, text } = token
    if (depth > MAX_NESTING) throw refuse(token, `nesting of at most ${MAX_NESTING} levels`)
    const inner = (): unknown => value(depth + 1)
    const field = (): [string, unknown] => {
      const key = take()
      if ((key.kind !== 'name' && key.kind !== 'text') || !skip(':')) throw refuse(key, 'a key and a colon')
      return [key.kind === 'text' ? unescaped(key.text.slice(1, -1)) : key.text, inner()]
    }
    if (kind === 'number') return Number(text)
    if (kind === 'fraction') return text.replaceAll(' ', '')
    if (kind === 'text') return unescaped(text.slice(1, -1))
    if (text === '[') return until(']', inner)
    if (text === '{') return Object.fromEntries(until('}', field))
    if (text === 'null') return null
    const name = text.replace(/^(M\.)?(sets\.)?/, '')
    if (name === 'all' || name === 'empty') return [name, ...(skip('(') ? until(')', inner) : [])]
    if (kind !== 'name' || !skip('('))
      throw refuse(token, 'a number, an array or a call such as exponential(1)')
    return [name, ...until(')', inner)]
  }
  const result = value(0)
  if (next.kind !== 'end') throw refuse(next, 'the end')
  return result
}
