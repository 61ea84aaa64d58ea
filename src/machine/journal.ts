import type { NodeOf } from '../measure/node.js'

/** An `observe` or an `observeAll` that a run made. */
export type Observation = NodeOf<'observe'>

/** The observations of a run so far. It is never changed, so runs with one past share it. */
export class Journal {
  constructor(
    private readonly latest?: Observation,
    private readonly before?: Journal
  ) {}

  with(observation: Observation): Journal {
    return new Journal(observation, this)
  }

  inOrder(): Observation[] {
    const observations: Observation[] = []
    for (let { latest, before } = this as Journal; latest && before; { latest, before } = before)
      observations.push(latest)
    return observations.reverse()
  }
}
