/**
 * Entropy, distances between programs, dependence, and the privacy of a mechanism.
 * @module giry-ts/information
 */
export {}
