/**
 * Learning theory for any learner: its risk, its guarantee, the capacity of a class, and the bounds.
 * @module giry-ts/learning
 */
export {}
