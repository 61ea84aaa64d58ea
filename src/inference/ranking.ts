/** The finished runs that hold one number of densities, with how many observations they made. */
export interface Rank {
  /** How many densities the weight of each holds. */
  readonly densities: number
  /** The fewest observations that one of them made. */
  readonly fewestObservations: number
  /** The most observations that one of them made. */
  readonly mostObservations: number
}

/** Whether some runs were outranked that had made more observations than a run that was kept. */
export const hasUnevenObservations = (ranks: ReadonlyArray<Rank>): boolean => {
  const fewest = ranks.reduce((least, { densities }) => Math.min(least, densities), Infinity)
  const kept = ranks.filter(({ densities }) => densities === fewest)
  return ranks.some(
    (rank) => rank.densities > fewest && kept.some((best) => rank.mostObservations > best.fewestObservations)
  )
}

/** Notes the rank of each finished run of positive weight. */
export class Ranking {
  private readonly byDensities: Map<number, { -readonly [K in keyof Rank]: Rank[K] }> = new Map()

  get ranks(): ReadonlyArray<Rank> {
    return [...this.byDensities.values()]
  }

  add(densities: number, observations: number): void {
    const rank = this.byDensities.get(densities)
    if (rank === undefined)
      this.byDensities.set(densities, {
        densities,
        fewestObservations: observations,
        mostObservations: observations
      })
    else if (observations < rank.fewestObservations) rank.fewestObservations = observations
    else if (observations > rank.mostObservations) rank.mostObservations = observations
  }
}
