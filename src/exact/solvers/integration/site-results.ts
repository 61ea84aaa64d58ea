import type { Clues } from '../../../numeric/cube/clues.js'
import type { Site } from '../../../numeric/cube/site.js'
import type { Weight } from '../../../numeric/weight.js'
import type { Path } from '../../core/path.js'
import { TableResults } from '../../core/results.js'

/** The outcomes whose weights serve as clues. */
const MAX_ARRIVALS = 32

/** Also keeps the weights with which outcomes arrive, before equal ones merge and the lighter is lost to sight. */
export class SiteResults extends TableResults {
  private readonly arrivals: Weight[] = []

  override take(outcome: unknown, path: Path): void {
    if (this.arrivals.length < MAX_ARRIVALS) this.arrivals.push(path.weight)
    super.take(outcome, path)
  }

  /** What tells the integration of a peak between this site and its neighbours. */
  cluesAt({ fits, distances }: Site): Clues | undefined {
    if (fits.length === 0) return undefined
    const total = this.total().log()
    const product = fits.reduce((sum, fit) => sum + fit, 0)
    // Where one path makes all the observations, only the peaks of their product matter.
    if (total > -Infinity && Math.abs(product - total) <= 1e-9 * (1 + Math.abs(total)))
      return { fits: [total], distances }
    return { fits: [total, ...fits, ...this.arrivals.map((weight) => weight.log())], distances }
  }
}
