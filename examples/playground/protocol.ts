// What the workers tell the page. A program shares its worker with the runner and could forge any of this, so the
// page decodes each message, and treats all of it as text.
import * as t from 'io-ts'

/** The name of the program in messages. */
export const SOURCE_NAME = 'program.ts'
/** The name of its compiled form in stack traces. */
export const SCRIPT_NAME = 'compiled-program.js'

export const MAX_PRINTED_LINES = 2000
export const MAX_PRINTED_CHARACTERS = 200_000

/** An error or a warning. Lines count from 1 and columns from 0. */
export interface Fault {
  readonly message: string
  readonly line?: number
  readonly column?: number
}

export type Compiled =
  | { readonly code: string; readonly map: string; readonly warnings: ReadonlyArray<Fault> }
  | { readonly fault: Fault }

export interface Job {
  readonly code: string
  /** The room for the chart, in pixels. */
  readonly width: number
}

const Sheet = t.intersection([
  t.type({ columns: t.array(t.string), rows: t.array(t.array(t.union([t.string, t.number]))) }),
  // The significant digits to show, where fewer than usual mean anything. A file has all.
  t.partial({ digits: t.literal(4) })
])
export type Sheet = t.TypeOf<typeof Sheet>

const Report = t.intersection([
  t.type({ kind: t.string, heading: t.string, notes: t.array(t.string), table: Sheet }),
  t.partial({ picture: t.string, draws: Sheet })
])
export type Report = t.TypeOf<typeof Report>

export const RunnerMessage = t.union([
  t.type({ type: t.literal('progress'), activity: t.string, fraction: t.number }),
  t.type({ type: t.literal('printed'), text: t.string }),
  t.type({ type: t.literal('failed'), message: t.string, stack: t.string }),
  t.type({ type: t.literal('finished'), report: t.union([Report, t.undefined]) })
])
export type RunnerMessage = t.TypeOf<typeof RunnerMessage>
