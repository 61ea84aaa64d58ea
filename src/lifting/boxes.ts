/** A local that functions share and change. Copies of those functions all reach it through one box. */
export class Box {
  constructor(public value: unknown) {}
}

/** The box of a variable that belongs to a function as it was written. */
export class OuterVariable {
  /** `write` is present if the function that captured it sets it. */
  constructor(
    private readonly read: () => unknown,
    readonly write?: (value: unknown) => void
  ) {}

  get value(): unknown {
    return this.read()
  }

  set value(value: unknown) {
    this.write?.(value)
  }

  /** A record whose one field is the variable, for code that saves and restores records. */
  asField(): object {
    const set = (value: unknown): void => this.write?.(value)
    return Object.defineProperty({}, 'value', { enumerable: true, configurable: true, get: this.read, set })
  }
}
