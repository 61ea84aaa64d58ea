import { GiryError } from '../errors/giry-error.js'
import { checkRoom } from '../machine/limits.js'

/** Finished runs of positive weight. Only those with the fewest densities are kept. */
export class Particles<A> {
  readonly draws: A[] = []
  readonly logWeights: number[] = []
  readonly families: number[] = []
  densities: number = 0

  /** `expected` is how many there may be in all, for the check on memory. */
  constructor(
    private readonly operation: string,
    private readonly expected: number
  ) {}

  add(value: A, logWeight: number, densities: number, family?: number): void {
    const { draws, logWeights, families } = this
    if (densities > this.densities && draws.length > 0) return
    if (densities < this.densities) draws.length = logWeights.length = families.length = 0
    this.densities = densities
    logWeights.push(logWeight)
    if (family !== undefined) families.push(family)
    if (draws.push(value) === 2) checkRoom(this.operation, this.expected, draws[0], value)
  }
}

export const allWeightsZero = (operation: string, runs: number): GiryError =>
  new GiryError(
    'impossible-evidence',
    `${operation}: all ${runs} runs have weight zero, so the evidence is impossible or too rare. Check that ` +
      "each observed value is one that its measure can give; or raise n, or use infer with method 'mh'."
  )
