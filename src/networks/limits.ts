/** The most probabilities in all the tables of a network. */
export const MAX_PROBABILITIES = 5_000_000
