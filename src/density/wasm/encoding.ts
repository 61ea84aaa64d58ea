// The binary format of WebAssembly, as far as a log density needs it.

/** Bytes, nested in any way. */
export type Code = number | ReadonlyArray<Code>

export const I32 = 0x7f
export const F64 = 0x7c
export const V128 = 0x7b

const flatten = (code: Code, bytes: number[]): number[] => {
  if (typeof code === 'number') bytes.push(code)
  else for (let i = 0; i < code.length; i++) flatten(code[i], bytes)
  return bytes
}

export const unsigned = (n: number): Code => (n < 128 ? n : [(n & 127) | 128, unsigned(n >>> 7)])
const signed = (n: number): Code => (n >= -64 && n < 64 ? n & 127 : [(n & 127) | 128, signed(n >> 7)])
const list = (items: ReadonlyArray<Code>): Code => [unsigned(items.length), items]
const name = (text: string): Code => list(Array.from(text, (letter) => letter.charCodeAt(0)))
const sized = (code: Code): Code => list(flatten(code, []))
const section = (id: number, items: ReadonlyArray<Code>): Code => [id, sized(list(items))]

export const get = (local: number): Code => [0x20, unsigned(local)]
export const set = (local: number, value: Code): Code => [value, 0x21, unsigned(local)]
export const integer = (n: number): Code => [0x41, signed(n)]
export const advance = (local: number, by: number): Code => set(local, [get(local), integer(by), 0x6a])
export const differ = (a: Code, b: Code): Code => [a, b, 0x47]
export const loadInteger = (address: Code, offset: number): Code => [address, 0x28, 2, unsigned(offset)]
/** Adds a double to the one in memory. */
export const addTo = (address: Code, offset: number, double: Code): Code => {
  const place = [3, unsigned(offset)]
  return [address, address, 0x2b, place, double, 0xa0, 0x39, place]
}
export const plus = (a: Code, b: Code): Code => [a, b, 0xa0]
export const call = (index: number, ...args: Code[]): Code => [args, 0x10, unsigned(index)]
export const callIndirect = (type: number, index: Code, argument: Code): Code => [
  argument,
  index,
  0x11,
  type,
  0
]
export const clear = (address: number, bytes: number): Code => [
  integer(address),
  integer(0),
  integer(bytes),
  0xfc,
  11,
  0
]
/** Runs `body` at least once, and again while `condition` holds. */
export const repeat = (body: Code, condition: Code): Code => [0x03, 0x40, body, condition, 0x0d, 0, 0x0b]

export interface Signature {
  readonly params: ReadonlyArray<number>
  readonly results: ReadonlyArray<number>
}

export interface Definition {
  /** The place of its signature. */
  readonly type: number
  /** Runs of locals, as a count and a type. */
  readonly locals: ReadonlyArray<readonly [count: number, type: number]>
  readonly body: Code
}

export interface Parts {
  readonly types: ReadonlyArray<Signature>
  /** Functions of the host, which are numbered before the others. */
  readonly imports: ReadonlyArray<readonly [name: string, type: number]>
  readonly functions: ReadonlyArray<Definition>
}

/** A module that imports `host.memory`, has each function in its table, and exports the last as `run`. */
export const encodeModule = ({ types, imports, functions }: Parts): Uint8Array<ArrayBuffer> => {
  const count = imports.length + functions.length
  const bodies = functions.map(({ locals, body }) =>
    sized([list(locals.map(([run, type]) => [unsigned(run), type])), body, 0x0b])
  )
  const code = [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    section(
      1,
      types.map(({ params, results }) => [0x60, list(params), list(results)])
    ),
    section(2, [
      [name('host'), name('memory'), 2, 0, 1],
      ...imports.map(([field, type]) => [name('host'), name(field), 0, type])
    ]),
    section(
      3,
      functions.map(({ type }) => type)
    ),
    section(4, [[0x70, 1, unsigned(count), unsigned(count)]]),
    section(7, [[name('run'), 0, unsigned(count - 1)]]),
    section(9, [[0, integer(0), 0x0b, list(Array.from({ length: count }, (_, i) => unsigned(i)))]]),
    section(10, bodies)
  ]
  return new Uint8Array(flatten(code, []))
}
