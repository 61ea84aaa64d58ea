import type { AffineForm } from './form.js'

/** Values on no more axes than this are cheaper to leave as they are. */
const FIRST_WIDTH = 20
const DRAWS_PER_WIDTH = 1 / 5

/** The older values that a program has lately used, and the first axis that was made since. */
export interface Live {
  readonly forms: ReadonlySet<AffineForm>
  readonly firstNewAxis: number
}

/**
 * Finds the live values. A function's locals cannot be seen, so it watches which older values are used during each
 * stretch of draws: all that the program has made since is a function of those and of the new draws. A value that
 * it misses stays right, and only costs more when it is next used.
 */
export class Liveness {
  private forms: Set<AffineForm> = new Set()
  private firstNewAxis: number = 0
  private draws: number = 0
  private widest: number = 0
  private width: number = FIRST_WIDTH
  private wasTooWide: boolean = false

  noteUse(form: AffineForm, axes: number): void {
    if (form.axesBefore <= this.firstNewAxis && this.forms.size < 4 * this.width) this.forms.add(form)
    if (axes > this.widest) this.widest = axes
  }

  /** Told of draws that are about to be made. At the end of a stretch it gives the live values, if they have spread. */
  beforeDraws(count: number, nextAxis: number): Live | undefined {
    const isOver = this.draws >= this.width * DRAWS_PER_WIDTH
    this.draws = (isOver ? 0 : this.draws) + count
    if (!isOver) return undefined
    const { forms, firstNewAxis, widest } = this
    const isTooWide = widest > this.width
    // Narrowing them did not help, so the program has more live values than one stretch shows.
    const isFutile = isTooWide && this.wasTooWide
    if (isFutile) this.width *= 2
    this.wasTooWide = isTooWide && !isFutile
    ;[this.forms, this.firstNewAxis, this.widest] = [new Set(), nextAxis, 0]
    return this.wasTooWide ? { forms, firstNewAxis } : undefined
  }
}
