import { Uncopyable } from '../../../../machine/compiled/state.js'
import { Surroundings } from '../../../../machine/compiled/surroundings.js'
import type { Pass } from '../../../core/pass.js'

declare module '../../../core/attempt.js' {
  interface Needs {
    /** The program keeps state outside the model, so each of its runs must be made from the start. */
    readonly replayedGenerators: object
  }
}

/** Large surroundings are searched for changes once this much work has been done for each of their parts. */
const WORK_PER_CHECKED_PART = 4
const INTERFERES = 'it keeps state outside the model from one draw to the next.'

/** Checks that runs do not disturb each other. Merging them, and sharing their tables, both rest on that. */
export class Independence {
  /** The top-level values of the compiled files that the pass has met. */
  readonly topLevel: Surroundings = new Surroundings()
  private lastCheck: number = 0

  /** `interferes` tries the whole program out, which is slow. */
  constructor(
    private readonly pass: Pass,
    private readonly interferes: () => boolean
  ) {}

  /** Throws if there is a sign that they do. Unless it `isThorough`, it looks only as far as is cheap. */
  check(surroundings: Surroundings, isThorough: boolean): void {
    const { pass } = this
    const { spent } = pass.budget
    if (
      isThorough ||
      surroundings.isSmall ||
      spent - this.lastCheck >= WORK_PER_CHECKED_PART * surroundings.size
    ) {
      this.lastCheck = spent
      surroundings.restore()
    }
    const mayHide = surroundings.reachesUncompiled || !surroundings.isSmall
    const shared = this.topLevel.obstacle ?? (mayHide && this.interferes() ? INTERFERES : undefined)
    // A generator that is being replayed may be relying on that state just now, so the whole pass starts again.
    if (shared !== undefined) {
      pass.report.compiled.obstacles.add(`its generators are replayed: ${shared}`)
      throw pass.need({ kind: 'replayedGenerators' })
    }
    if (surroundings.obstacle !== undefined) throw new Uncopyable(surroundings.obstacle)
  }
}
