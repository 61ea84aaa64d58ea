/**
 * What the output of the compiler calls. Programs do not import it themselves.
 * @module giry-ts/runtime
 */
import { COMPILED_METHODS } from '../exact/compiled-methods.js'
import { Box, OuterVariable } from '../lifting/boxes.js'
import { Cursor, type View } from '../lifting/cursor.js'
import { close as closeCode, type Code, Mark, markOf, withMark } from '../measure/compiled.js'

/** What a compiled file hands to the exact evaluator, which follows the file with it. */
export const methods: object = COMPILED_METHODS

/** Marks a function with its code, and with a function that lists what it captured. */
export const mark = <F extends object>(fn: F, code: object | undefined, captured?: () => unknown[]): F =>
  // A circle of imports may run a hoisted function before its file has defined any code.
  code && !markOf(fn) ? withMark(fn, new Mark(code as Code, captured)) : fn

/** Makes a marked function from its code. */
export const close = (code: object, captured: ReadonlyArray<unknown>): object =>
  closeCode(code as Code, captured)

/** The box of a local that functions share and change. */
export const box = (value?: unknown): object => new Box(value)

/** The box of such a local in a function as it was written. */
export const outer = (read: () => unknown, write?: (value: unknown) => void): object =>
  new OuterVariable(read, write)

/** Starts a `for…of`. */
export const cursor = (source: unknown, view?: 'entries' | 'keys' | 'values'): object =>
  new Cursor(source, view satisfies View)

/** What a `for…in` goes through. */
export const objectOf = (value: unknown): object => Object(value) as object

/** The names that a `for…in` starts with. */
export const namesIn = (object: object): string[] => {
  const names: string[] = []
  for (const name in object) names.push(name)
  return names
}
