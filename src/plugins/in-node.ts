// Compiling for Node itself: its loaders, the command and the workers.
import { writeSync } from 'node:fs'
import { createRequire } from 'node:module'
import { printable } from '../errors/show.js'
import type * as compiler from './compile.js'
import { withInlineMap } from './source-maps.js'

const STDERR = 2

/** What another thread gives to `console` is lost if the process ends first. */
export const warn = (message: string): void => void writeSync(STDERR, `giry: ${printable(message)}\n`)

/** A file's compiled code with its source map, or else the file as it is. */
export const compiledBy = ({ compile }: typeof compiler, input: compiler.Input): string => {
  const output = compile(input)
  return output ? withInlineMap(output) : input.source
}

/** The compiler, where its loading cannot be awaited. */
export const requireCompiler = (): typeof compiler =>
  createRequire(import.meta.url)('./compile.cjs') as typeof compiler
