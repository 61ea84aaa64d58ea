import { show } from '../errors/show.js'
import type { GiryError } from '../index.js'
import { badInput } from '../io/input.js'

export const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i

/** How a format is cut into words and marks. */
export interface Syntax {
  readonly marks: string
  /** Finds what ends a word. It has the flag g. */
  readonly wordEnd: RegExp
  readonly comments: ReadonlyArray<readonly [opener: string, closer: string]>
  /** Whether a quoted text may run over lines, and hold a quote after a backslash. */
  readonly hasEscapes: boolean
}

/** What stands between two commas: one name with spaces, or several names. A file may hold millions, so each is one text. */
export type Phrase = string

/** No word holds a line break, so these can part the words of a phrase. They enclose the blanks that stood there. */
const GAP = /\n *\n/

export const asName = (phrase: Phrase): string =>
  phrase.includes('\n') ? phrase.replaceAll('\n', '') : phrase
export const asNames = (phrase: Phrase): string[] => phrase.split(GAP)

/** Reads a text one word or mark at a time, past spaces and comments. */
export class Tokens {
  /** The present word or mark, which is undefined at the end. */
  private token: string | undefined
  private isWord: boolean = false
  private start: number = 0
  private end: number = 0
  private line: number = 1
  private readonly space: RegExp = /\s*/y
  /** What lies between the last token and the present one. */
  private gap: string = ''

  constructor(
    private readonly operation: string,
    private readonly text: string,
    private readonly syntax: Syntax
  ) {
    this.advance()
  }

  get place(): string {
    return `${this.operation}: line ${this.line}`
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

  /** The words up to the next mark. Square brackets count as letters, as in the state `[0_1]`. */
  phrase(what: string): Phrase {
    let phrase: Phrase | undefined
    let wasBracket = false
    while (this.token !== undefined) {
      const isBracket = !this.isWord && '[]'.includes(this.token)
      if (!this.isWord && !isBracket) break
      if (phrase === undefined) phrase = this.token
      else if (this.gap === '' && (isBracket || wasBracket)) phrase += this.token
      else phrase += `\n${/^ *$/.test(this.gap) ? this.gap : ' '}\n${this.token}`
      wasBracket = isBracket
      this.advance()
    }
    if (phrase === undefined) throw this.unexpected(what)
    return phrase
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
    const { text, syntax } = this
    const start = this.pastSpace(this.end)
    if (start === text.length) {
      this.token = undefined
      return
    }
    this.gap = text.slice(this.end, start)
    for (; this.start < start; this.start++) if (text[this.start] === '\n') this.line++
    this.isWord = !syntax.marks.includes(text[start])
    if (text[start] === '"') return this.takeQuoted()
    syntax.wordEnd.lastIndex = start
    this.end = this.isWord ? (syntax.wordEnd.exec(text) as RegExpExecArray).index : start + 1
    this.token = text.slice(start, this.end)
  }

  private takeQuoted(): void {
    const { text, start } = this
    const { hasEscapes } = this.syntax
    let end = start + 1
    while (end < text.length && text[end] !== '"') end += hasEscapes && text[end] === '\\' ? 2 : 1
    const quoted = text.slice(start + 1, end)
    if (end >= text.length || (!hasEscapes && quoted.includes('\n')))
      throw badInput(this.place, 'a quoted name is not closed')
    this.token = hasEscapes ? quoted.replace(/\\(["\\])/g, '$1') : quoted
    this.end = end + 1
  }

  private commentAt(at: number): Syntax['comments'][number] | undefined {
    for (const comment of this.syntax.comments) if (this.text.startsWith(comment[0], at)) return comment
    return undefined
  }

  private pastSpace(from: number): number {
    const { text, space } = this
    for (let at = from; ;) {
      space.lastIndex = at
      space.test(text)
      at = space.lastIndex
      const comment = this.commentAt(at)
      if (!comment) return at
      const [opener, closer] = comment
      const end = text.indexOf(closer, at + opener.length)
      if (end < 0 && closer === '\n') return text.length
      if (end < 0)
        throw badInput(
          `${this.operation}: line ${text.slice(0, at).split('\n').length}`,
          'a comment is not closed'
        )
      at = end + closer.length
    }
  }
}
