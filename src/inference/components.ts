import { printable, show } from '../errors/show.js'
import { elementsOf } from '../measure/contents.js'
import { isRecord } from '../measure/outcome.js'
import { Rational } from '../numeric/rational.js'

/** The most components that are listed by default. */
export const MAX_COMPONENTS = 200
/** The most texts at one path that each count as a number. */
export const MAX_CATEGORIES = 12
const MAX_NESTING = 6

/** A number that every outcome holds. */
export interface Component<A> {
  /** Its path, such as `theta[0]`; `value` for an outcome that is itself a number; `sky = 'sun'` for a text. */
  readonly name: string
  /** Reads it from an outcome. A boolean, or a text's being the named one, is 0 or 1. */
  of(this: void, outcome: A): number // eslint-disable-line @typescript-eslint/no-invalid-void-type -- a method is covariant
}

const membersOf = (value: unknown): Readonly<Record<string, unknown>> | ArrayLike<unknown> | undefined => {
  if (typeof value !== 'object' || value === null) return undefined
  return elementsOf(value) ?? (isRecord(value) ? value : undefined)
}

/** NaN for a value that is no number. */
export const asNumber = (value: unknown): number => {
  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint')
    return Number(value)
  return value instanceof Rational ? value.toNumber() : NaN
}

const firstTexts = <A>(outcomes: ReadonlyArray<A>, read: (outcome: A) => unknown): string[] => {
  const texts = new Set<string>()
  for (let i = 0; i < outcomes.length && texts.size < MAX_CATEGORIES; i++) {
    const text = read(outcomes[i])
    if (typeof text === 'string') texts.add(text)
  }
  return [...texts]
}

/** The components of these outcomes: the numbers, booleans and texts that they all hold at one path, up to `most`. */
export const componentsOf = <A>(
  outcomes: ReadonlyArray<A>,
  most: number = MAX_COMPONENTS
): Component<A>[] => {
  const found: Component<A>[] = []
  let visits = 0
  const visit = (path: string, read: (outcome: A) => unknown, depth: number): void => {
    if (found.length >= most || depth > MAX_NESTING || visits++ > 10 * most) return
    const first = read(outcomes[0])
    const members = membersOf(first)
    const name = path || 'value'
    if (members !== undefined) {
      const named = isRecord(first as object)
      const keys = named
        ? Object.keys(members)
        : Array.from({ length: Math.min(members.length as number, most) }, (_, i) => i)
      for (const key of keys)
        visit(
          named ? `${path}${path && '.'}${printable(String(key))}` : `${path}[${key}]`,
          (outcome) => (membersOf(read(outcome)) as Record<string, unknown> | undefined)?.[key],
          depth + 1
        )
    } else if (typeof first === 'string') {
      for (const text of firstTexts(outcomes, read).sort())
        found.push({ name: `${name} = ${show(text)}`, of: (outcome) => Number(read(outcome) === text) })
    } else if (outcomes.every((outcome) => Number.isFinite(asNumber(read(outcome)))))
      found.push({ name, of: (outcome) => asNumber(read(outcome)) })
  }
  visit('', (outcome) => outcome, 0)
  return found
}
