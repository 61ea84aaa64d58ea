import { show } from '../errors/show.js'
import type { GiryError } from '../index.js'
import { badInput } from '../io/input.js'

const MARKS = '{}()[],;|'
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i

/** Reads a BIF text one word or mark at a time, past spaces and comments. */
export class Tokens {
  /** The present word or mark, which is undefined at the end. */
  private token: string | undefined
  private isWord: boolean = false
  private start: number = 0
  private end: number = 0
  private line: number = 1
  private readonly space: RegExp = /\s*/y
  private readonly wordEnd: RegExp = /[\s{}()[\],;|"]|\/[/*]|$/g

  constructor(private readonly text: string) {
    this.advance()
  }

  get place(): string {
    return `parseBif: line ${this.line}`
  }

  get atEnd(): boolean {
    return this.token === undefined
  }

  /** Passes a mark, or a keyword in any case, if it comes next. */
  accept(expected: string): boolean {
    const found = this.isWord
      ? expected.length > 1 && this.token?.toLowerCase() === expected
      : this.token === expected
    if (found) this.advance()
    return found
  }

  expect(expected: string): void {
    if (!this.accept(expected)) throw this.unexpected(`'${expected}'`)
  }

  word(what: string): string {
    const { token } = this
    if (token === undefined || !this.isWord) throw this.unexpected(what)
    this.advance()
    return token
  }

  number(): number {
    if (!DECIMAL.test(this.token ?? ''))
      throw this.unexpected("a number such as 0.25, or the ';' after a row")
    return Number(this.word('a number'))
  }

  /** Items up to and past `closer`, with or without commas between them. */
  list<A>(closer: string, item: () => A): A[] {
    const items: A[] = []
    while (!this.accept(closer)) {
      items.push(item())
      this.accept(',')
    }
    return items
  }

  /** Passes a `property`, if one comes next. Its text is free, up to a semicolon outside quotes. */
  skipProperty(): boolean {
    if (!this.isWord || this.token?.toLowerCase() !== 'property') return false
    const part = /"[^"\n]*"|;/g
    part.lastIndex = this.end
    let found = part.exec(this.text)
    while (found !== null && found[0] !== ';') found = part.exec(this.text)
    if (found === null)
      throw badInput(this.place, "the file is cut off in a property, which must end with ';'")
    this.end = part.lastIndex
    this.advance()
    return true
  }

  unexpected(what: string): GiryError {
    const found = this.token === undefined ? 'the file is cut off' : `found ${show(this.token)}`
    return badInput(this.place, `expected ${what}, but ${found}`)
  }

  private advance(): void {
    const { text } = this
    const start = this.pastSpace(this.end)
    if (start === text.length) {
      this.token = undefined
      return
    }
    for (; this.start < start; this.start++) if (text[this.start] === '\n') this.line++
    this.isWord = !MARKS.includes(text[start])
    if (text[start] === '"') {
      this.end = text.indexOf('"', start + 1) + 1
      this.token = text.slice(start + 1, this.end - 1)
      if (this.end === 0 || this.token.includes('\n'))
        throw badInput(this.place, 'a quoted name is not closed')
      return
    }
    this.wordEnd.lastIndex = start
    this.end = this.isWord ? (this.wordEnd.exec(text) as RegExpExecArray).index : start + 1
    this.token = text.slice(start, this.end)
  }

  private pastSpace(from: number): number {
    const { text, space } = this
    for (let at = from; ;) {
      space.lastIndex = at
      space.test(text)
      at = space.lastIndex
      const closer = text.startsWith('//', at) ? '\n' : text.startsWith('/*', at) ? '*/' : undefined
      if (closer === undefined) return at
      const end = text.indexOf(closer, at + 2)
      if (end < 0 && closer === '\n') return text.length
      if (end < 0)
        throw badInput(`parseBif: line ${text.slice(0, at).split('\n').length}`, 'a comment is not closed')
      at = end + closer.length
    }
  }
}
