/** Work moves from the call stack to the task stack after this many nested steps. */
const MAX_NESTING = 100

/** The work that one level has yet to do. It runs depth first, and never overflows the call stack. */
export class Tasks {
  private readonly stack: Array<() => void> = []
  private nesting: number = 0

  /** `overflow` gives the error for more than `limit` waiting tasks. */
  constructor(
    private readonly limit: number,
    private readonly overflow: () => Error
  ) {}

  /** How many tasks are waiting, which is about how deep the program has recursed. */
  get waiting(): number {
    return this.stack.length
  }

  /** Runs `first`, and then every task that follows from it. */
  drain(first: () => void): void {
    for (let task: (() => void) | undefined = first; task; task = this.stack.pop()) {
      this.nesting = 0
      task()
    }
  }

  /** Runs `task` after everything that is started from now on has finished. */
  later(task: () => void): void {
    if (this.stack.push(task) > this.limit) throw this.overflow()
  }

  /** Counts a nested step, and says whether it must go through `later`. */
  isTooDeep(): boolean {
    return ++this.nesting > MAX_NESTING
  }

  /** Visits 0, …, count − 1, finishing the work of each before the next starts. */
  forEach(count: number, visit: (index: number) => void): void {
    if (count <= 1) {
      if (count === 1) visit(0)
      return
    }
    const { stack } = this
    let index = 0
    const task = (): void => {
      const { nesting } = this
      const height = stack.push(task)
      while (index < count - 1) {
        visit(index++)
        if (stack.length > height) return
        this.nesting = nesting
      }
      stack.pop()
      visit(index)
    }
    task()
  }
}
