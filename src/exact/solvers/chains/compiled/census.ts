import type { Stack } from '../../../../machine/compiled/run.js'
import { type Place, whereIs } from '../../../../measure/compiled.js'
import { OutcomeKeys } from '../../../../measure/outcome.js'

/** Past this many, the values of a local are no longer counted. */
const MAX_COUNTED = 10_000
const MAX_COMPARED_PARTS = 200

interface Count {
  readonly where: string
  states: number
  readonly values: ReadonlyArray<Set<string>>
}

/** Counts the states at each place of compiled generators, and the values of each local there. */
export class Census {
  private readonly counts: Map<Place, Count> = new Map()
  private readonly keys: OutcomeKeys = new OutcomeKeys(false)

  note(stack: Stack): void {
    for (let frame = stack; frame?.code && frame.saved[0] > 0; frame = frame.caller) {
      const { code, saved } = frame
      const place = frame.machine.places[saved[0]]
      const count = this.counts.get(place) ?? {
        where: whereIs(code, place.line),
        states: 0,
        values: place.locals.map(() => new Set())
      }
      this.counts.set(place, count)
      count.states++
      count.values.forEach(
        (values, i) => values.size < MAX_COUNTED && values.add(this.keys.of(saved[i + 1], MAX_COMPARED_PARTS))
      )
    }
  }

  /** The locals that vary at the place with the most states, the most varied first. */
  describe(): string | undefined {
    const largest = [...this.counts].sort(([, a], [, b]) => b.states - a.states).at(0)
    if (!largest) return undefined
    const [{ locals }, { where, states, values }] = largest
    const varying = locals
      .map((name, i) => ({ name: name === '' ? 'an intermediate value' : name, size: values[i].size }))
      .filter(({ size }) => size > 1)
      .sort((a, b) => b.size - a.size)
      .map(({ name, size }) => `${name} (${size < MAX_COUNTED ? size : `${size} or more`} values)`)
    return varying.length > 0 ? `${states} states at ${where}, from ${varying.join(', ')}` : undefined
  }
}
