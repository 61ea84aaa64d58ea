#!/usr/bin/env node
// No signal handler is installed anywhere, so Ctrl-C ends the process even in the middle of a synchronous run.
import { CommanderError } from 'commander'
import { GiryError } from '../errors/giry-error.js'
import { printable } from '../errors/show.js'
import { program } from './program.js'

const FAILED = 1
const WRONG_CALL = 2

const report = (error: unknown): number => {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_CALL
  process.stderr.write(`giry: ${printable(error instanceof GiryError ? error.message : String(error))}\n`)
  return FAILED
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : report(error))
)

program()
  .parseAsync()
  .catch((error: unknown) => (process.exitCode = report(error)))
