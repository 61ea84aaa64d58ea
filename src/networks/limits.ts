/** The most probabilities in all the tables of a network. */
export const MAX_PROBABILITIES = 5_000_000

/** The most elements in an XML file. Each takes a few hundred bytes while it is read. */
export const MAX_ELEMENTS = 1_000_000
