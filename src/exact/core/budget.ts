/** An allowance of work. A unit is about one call of a user's function, or 100 ns. It is never given back. */
export class Budget {
  private used: number = 0

  constructor(readonly limit: number) {}

  get spent(): number {
    return this.used
  }

  get remaining(): number {
    return this.limit - this.used
  }

  /** Counts work, and says whether it fits. */
  spend(units: number): boolean {
    return (this.used += units) <= this.limit
  }

  /** Runs `use` on a budget of its own. What it spends is charged to this one, at `price` for each unit. */
  lend<A>(limit: number, use: (portion: Budget) => A, price: number = 1): A {
    const portion = new Budget(Math.min(limit, this.remaining / price))
    try {
      return use(portion)
    } finally {
      this.spend(portion.spent * price)
    }
  }
}
