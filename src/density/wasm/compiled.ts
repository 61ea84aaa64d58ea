import type { Sum } from '../graph/graph.js'
import { Interpreter } from '../graph/interpreter.js'
import type { LogDensity } from '../log-density.js'
import { assemble, type Assembly } from './assemble.js'
import { type Platform, platform } from './platform.js'

/** A sum and its gradient, by WebAssembly. */
export class Compiled implements LogDensity {
  readonly dimension: number
  private readonly assembly: Assembly
  private interpreter: Interpreter | undefined = undefined

  constructor(
    private readonly sum: Sum,
    wasm: Platform
  ) {
    this.dimension = sum.graph.dimension
    this.assembly = assemble(sum, wasm)
  }

  evaluate(point: Float64Array, gradient: Float64Array): number {
    const { run, coordinates, gradient: found, total } = this.assembly
    coordinates.set(point)
    total[0] = total[1] = 0
    run()
    let size = 0
    for (let i = 0; i < point.length; i++) size += gradient[i] = found[i]
    const logDensity = total[0] + total[1] + this.sum.offset
    if (Number.isFinite(size) || !Number.isFinite(logDensity)) return logDensity
    // An infinite slope of a part that counts for nothing is NaN here. The interpreter skips such parts.
    return (this.interpreter ??= new Interpreter(this.sum)).evaluate(point, gradient)
  }
}

/** The quickest way to evaluate a sum that this host allows. */
export const compile = (sum: Sum): LogDensity => {
  const wasm = platform()
  if (wasm === undefined) return new Interpreter(sum)
  try {
    return new Compiled(sum, wasm)
  } catch {
    // Hosts differ in what they throw for a page's policy, for a lack of SIMD, and for a lack of memory.
    return new Interpreter(sum)
  }
}
