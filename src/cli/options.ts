import { InvalidArgumentError } from 'commander'

export const METHODS = [
  'auto',
  'enumerate',
  'law',
  'sample',
  'importance',
  'smc',
  'mh',
  'nuts',
  'laplace',
  'variational'
] as const

/** A number as it was typed: a decimal, or the two terms of a fraction. */
export type Typed = readonly [numerator: number, denominator?: number]

export interface OutputOptions {
  readonly json?: boolean
  readonly plot?: string
}

export interface DataOptions {
  readonly data?: string
  readonly decimal?: '.' | ','
  readonly delimiter?: string
  readonly missing?: ReadonlyArray<string>
}

export interface PacOptions extends OutputOptions, DataOptions {
  readonly mu?: string
  readonly column?: string
  readonly target: number
  readonly epsilon: Typed
  readonly delta: Typed
  readonly n?: number
}

export interface RunOptions extends OutputOptions, DataOptions {
  readonly method: (typeof METHODS)[number]
  readonly seed: number | string
  readonly n?: number
  readonly chains?: number
  readonly warmup?: number
  readonly targetAcceptance?: number
  readonly budget?: number
  readonly densities?: 'fewest' | 'multiply'
  readonly tolerance?: number
  readonly weights?: 'rational' | 'float'
  readonly draws?: string
  readonly component?: ReadonlyArray<string>
}

export interface NetworkOptions extends OutputOptions {
  readonly query: string
  readonly given?: ReadonlyArray<string>
}

export interface WorkerOptions {
  readonly redis: string
  readonly root: string
  readonly threads?: number
}

export const decimal = (text: string): number => {
  if (/^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text.trim())) return Number(text)
  throw new InvalidArgumentError('It must be a number such as 0.05.')
}

export const fraction = (text: string): Typed => {
  const terms = /^(\d+)\/(\d+)$/.exec(text.trim())
  return terms ? [Number(terms[1]), Number(terms[2])] : [decimal(text)]
}

export const whole = (text: string): number => {
  const value = decimal(text)
  if (Number.isSafeInteger(value) && value >= 0) return value
  throw new InvalidArgumentError('It must be a whole number such as 28.')
}

/** `--seed 7` is the seed 7 of the library, and any other text is that text. */
export const seed = (text: string): number | string =>
  Number.isSafeInteger(Number(text)) && String(Number(text)) === text ? Number(text) : text

/** Insisting on the ending keeps a slip from overwriting the data or the model. */
export const svgFile = (text: string): string => {
  if (/\.svg$/i.test(text)) return text
  throw new InvalidArgumentError('It must end in .svg.')
}

export const csvFile = (text: string): string => {
  if (/\.csv$/i.test(text)) return text
  throw new InvalidArgumentError('It must end in .csv.')
}

export const repeated = (text: string, earlier: ReadonlyArray<string> = []): string[] => [...earlier, text]

export const assignment = (text: string, earlier?: ReadonlyArray<string>): string[] => {
  if (text.indexOf('=') > 0) return repeated(text, earlier)
  throw new InvalidArgumentError('It must be NODE=STATE, such as smoke=yes.')
}
