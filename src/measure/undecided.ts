/**
 * A value that stands for many outcomes during exact evaluation. What a path knows of it is kept in the path's
 * world, so it is never copied or restored, and it may not be part of a result. `Unknown` is the public counterpart.
 */
export abstract class Undecided {
  /** Without a private member, any object would have this type. */
  declare private readonly undecided: never
}
