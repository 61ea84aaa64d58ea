/**
 * A value that stands for many outcomes during exact evaluation. What a path knows of it is kept in the path's
 * world, so it is never copied or restored, and it may not be part of a result. `Unknown` is the public counterpart.
 */
export abstract class Undecided {
  /** Without a private member, any object would have this type. */
  declare private readonly undecided: never
}

/** The same for an array whose items are decided as they are read. A program cannot tell it from a plain one. */
export abstract class UndecidedArray extends Array<unknown> {
  declare private readonly undecided: never
}
