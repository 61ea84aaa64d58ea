import type { Tail } from './sample.js'

/** A point of the unit cube at which a program is evaluated, with what the evaluation did there. */
export class Site {
  /** The most coordinates that any one path used. */
  dimensions: number = 0
  /** One bit for each coordinate whose draw was too far in a tail to tell from the end of its support. */
  saturated: number = 0
  /** One bit for each coordinate whose draw lies where doubles are far apart beside the spread of its law. */
  coarse: number = 0
  /** For each observation, its log likelihood, and how far it lay outside the support of its law. */
  readonly fits: number[] = []
  readonly distances: number[] = []

  /** A draw is coarse if the gap between doubles there is more than `harmlessGap` of its law's spread. */
  constructor(
    readonly point: ReadonlyArray<Tail>,
    readonly harmlessGap: number = Infinity
  ) {}

  noteObservation(fit: number, distance: number): void {
    this.fits.push(fit)
    this.distances.push(distance)
  }
}
