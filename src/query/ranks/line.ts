import { GiryError, isRefusal } from '../../errors/giry-error.js'
import { law as lawOfMeasure } from '../../exact/index.js'
import type { Law } from '../../laws/results.js'
import { Measure } from '../../measure/measure.js'
import type { Node } from '../../measure/node.js'
import type { Real } from '../../measure/unknown.js'

/** Beside a density, up to this many atoms are listed. */
const FEW_ATOMS = 100
/** More atoms than this are known by their ranks alone. The evaluator does well enough on fewer. */
const MANY_ATOMS = 1000

/** A law on which ranks are of use. */
export interface Line {
  readonly law: Law
  /** Ascending. Left out if they are many. */
  readonly atoms: ReadonlyArray<number> | undefined
}

const lineFrom = (source: Node): Line | undefined => {
  let law: Law
  try {
    law = lawOfMeasure(new Measure<Real>(source))
  } catch (error) {
    // An array of draws has no law on the line.
    if (isRefusal(error) || (error instanceof GiryError && error.code === 'invalid-parameter'))
      return undefined
    throw error
  }
  if ((law.method !== 'exact' && law.method !== 'closed-form') || law.kind === 'unknown') return undefined
  const atoms: number[] = []
  for (const { value } of law.atoms) if (atoms.push(value) > MANY_ATOMS) return { law, atoms: undefined }
  return law.kind === 'discrete' || atoms.length > FEW_ATOMS ? undefined : { law, atoms }
}

/** Whether a node holds no function, so that its law can never change. */
export const isFixed = (node: Node): boolean =>
  node.kind === 'primitive' ||
  (node.kind === 'pure' && typeof node.value === 'number') ||
  (node.kind === 'truncate' && isFixed(node.source)) ||
  (node.kind === 'mixture' && node.components.every(isFixed))

/** Only saves time: a guarantee asks about one law thousands of times. */
const known = /* @__PURE__ */ new WeakMap<Node, Line | undefined>()

/** The law of a draw, unless it has no closed form, or is a few atoms, on which the evaluator is as good. */
export const lineOf = (source: Node): Line | undefined => {
  if (!isFixed(source)) return lineFrom(source)
  if (!known.has(source)) known.set(source, lineFrom(source))
  return known.get(source)
}
