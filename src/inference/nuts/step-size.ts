import type { Trajectory } from './trajectory.js'

/** Tunes the step size by dual averaging (Hoffman and Gelman, 2014). */
export class StepSize {
  current: number
  private readonly centre: number
  private logAverage: number
  private error: number = 0
  private count: number = 0

  /** It starts from the size, found by halving or doubling `guess`, at which one leap is just acceptable. */
  constructor(trajectory: Trajectory, guess: number) {
    const isSafe = (step: number): boolean => trajectory.tryStep(step) > Math.log(0.8)
    const grows = isSafe(guess)
    this.current = guess
    for (let i = 0; i < 60; i++) if (isSafe((this.current *= grows ? 2 : 0.5)) !== grows) break
    this.logAverage = Math.log(grows ? this.current / 2 : this.current)
    this.centre = Math.log(2 * this.current)
  }

  get settled(): number {
    return Math.exp(this.logAverage)
  }

  /** Whether the current size is about the settled one, or less. */
  get isUsual(): boolean {
    return this.count >= 5 && this.current < 1.3 * this.settled
  }

  learn(acceptance: number, goal: number): void {
    const count = ++this.count
    this.error += (goal - acceptance - this.error) / (count + 10)
    const log = Math.max(this.centre - (Math.sqrt(count) / 0.1) * this.error, -600)
    this.logAverage += (log - this.logAverage) * count ** -0.75
    this.current = Math.exp(log)
  }
}
