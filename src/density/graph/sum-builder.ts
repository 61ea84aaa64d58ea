import { doubled, type Graph } from './graph.js'
import { Op } from './ops.js'

/** A longer sum is cut into pieces, so that code grows with the model and not with its data. */
const MAX_WIDTH = 48
const PIECE = 16

/** Makes linear nodes, in which no operand occurs twice. */
export class SumBuilder {
  private readonly operands: number[] = []
  private readonly factors: number[] = []
  private count: number = 0
  /** Where each node last stood among the operands. */
  private places: Int32Array = new Int32Array(64)

  constructor(private readonly graph: Graph) {}

  /** Whether a linear node may be a piece of a longer one. */
  static isPiece(graph: Graph, node: number): boolean {
    return graph.arity(node) === PIECE && graph.constants[node] === 0
  }

  add(node: number, factor: number): void {
    while (node >= this.places.length) this.places = doubled(this.places)
    const place = this.places[node]
    if (place < this.count && this.operands[place] === node) this.factors[place] += factor
    else {
      this.places[node] = this.count
      this.operands[this.count] = node
      this.factors[this.count++] = factor
    }
  }

  end(constant: number): number {
    const { graph, operands, factors } = this
    let { count } = this
    this.count = 0
    if (count === 1 && factors[0] === 1 && constant === 0) return operands[0]
    let next = 0
    // The operands are a queue, to which each piece returns as one.
    if (count > MAX_WIDTH)
      while (count - next > PIECE) {
        for (const end = next + PIECE; next < end; next++) graph.operand(operands[next], factors[next])
        operands[count] = graph.share(Op.linear)
        factors[count++] = 1
      }
    for (; next < count; next++) graph.operand(operands[next], factors[next])
    return graph.share(Op.linear, constant)
  }
}
