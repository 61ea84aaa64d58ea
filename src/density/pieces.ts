// A comparison on a parameter cuts space into pieces, in each of which one recording holds.
import type { Real } from '../measure/unknown.js'
import { Draws } from './draws.js'
import { Variable } from './graph/arithmetic.js'
import type { Sum } from './graph/graph.js'
import { Interpreter, Slice } from './graph/interpreter.js'
import type { Guard } from './graph/reals.js'
import { simplify } from './graph/simplify.js'
import type { LogDensity } from './log-density.js'
import type { Runs } from './record/recorder.js'
import type { Link } from './record/trail.js'
import { compile } from './wasm/compiled.js'

/** A piece other than the first is compiled after this many evaluations, unless so many already are. */
const EVALUATIONS_BEFORE_COMPILING = 200
const MAX_COMPILED = 200
/** The nodes that the remembered pieces may have in all. Each piece counts as some more. */
const MAX_NODES = 2_000_000
const NODES_PER_PIECE = 500

/** The log density of recorded runs. */
export const sumOf = ({ effects, whole }: Runs): Sum => {
  const [terms, weights]: number[][] = [[], []]
  const parts: Real[] = []
  for (let link: Link | undefined = whole?.link; link !== undefined; link = link.parent) parts.push(link.term)
  let offset = whole === undefined ? -Infinity : 0
  for (const part of parts.reverse()) {
    offset += part instanceof Variable ? part.shift : (part as number)
    if (!(part instanceof Variable) || part.scale === 0) continue
    terms.push(part.node)
    weights.push(part.scale)
  }
  return { graph: effects.reals.nodes.graph, terms, weights, offset }
}

/** The runs at one point, with what is worked out from them when it is first needed. Chains may share one. */
export class Recording {
  readonly guards: ReadonlyArray<Guard>
  private readonly guardSlice: Slice | undefined
  private slow: LogDensity | undefined = undefined
  private fast: LogDensity | undefined = undefined
  private made: Draws | undefined = undefined

  constructor(readonly runs: Runs) {
    const { guards, nodes } = runs.effects.reals
    this.guards = guards
    this.guardSlice =
      guards.length === 0
        ? undefined
        : new Slice(
            nodes.graph,
            guards.map(({ node }) => node)
          )
  }

  get interpreted(): LogDensity {
    return (this.slow ??= new Interpreter(sumOf(this.runs)))
  }

  get compiled(): LogDensity {
    return (this.fast ??= compile(simplify(sumOf(this.runs))))
  }

  get draws(): Draws {
    return (this.made ??= new Draws(this.runs))
  }

  /** The place of the first comparison that has another answer at this point, or -1. */
  firstBroken(point: Float64Array): number {
    const { guards, guardSlice } = this
    if (guardSlice === undefined) return -1
    const values = guardSlice.forward(point)
    for (let i = 0; i < guards.length; i++) if (Math.sign(values[guards[i].node]) !== guards[i].sign) return i
    return -1
  }

  /** The answer to a comparison at the point that `firstBroken` was last given. */
  signAt(place: number): number {
    return Math.sign(this.guardSlice?.values[this.guards[place].node] ?? NaN)
  }
}

/** A recording that agrees with its parent on the comparisons before `split`. */
interface Piece {
  readonly recording: Recording
  readonly parent: Piece | undefined
  readonly split: number
  /** By their split, and their answer there. */
  readonly children: Map<number, Piece>
  isCompiled: boolean
  evaluations: number
}

const pieceOf = (recording: Recording, parent?: Piece, split: number = -1): Piece => ({
  recording,
  parent,
  split,
  children: new Map(),
  isCompiled: false,
  evaluations: 0
})

/** The pieces that one chain has met. What it computes does not depend on any other chain. */
export class Pieces {
  /** Whether the last point failed a condition. */
  isWalled: boolean = false
  private current: Piece
  private nodes: number = 0
  private compiled: number = 0

  constructor(
    first: Recording,
    private readonly record: (point: Float64Array) => Recording
  ) {
    this.current = { ...pieceOf(first), isCompiled: true }
  }

  evaluate(point: Float64Array, gradient: Float64Array): number {
    const piece = this.find(point)
    this.isWalled = piece.recording.runs.whole === undefined
    if (this.isWalled) return -Infinity
    this.current = piece
    if (!piece.isCompiled && ++piece.evaluations === EVALUATIONS_BEFORE_COMPILING)
      piece.isCompiled = ++this.compiled <= MAX_COMPILED
    return (piece.isCompiled ? piece.recording.compiled : piece.recording.interpreted).evaluate(
      point,
      gradient
    )
  }

  recordingAt(point: Float64Array): Recording {
    return this.find(point).recording
  }

  private find(point: Float64Array): Piece {
    let piece = this.current
    for (let agreed = -1; ;) {
      const split = piece.recording.firstBroken(point)
      if (split < 0) return piece
      const sign = piece.recording.signAt(split)
      if (split <= agreed || Number.isNaN(sign)) return pieceOf(this.record(point))
      agreed = split
      while (piece.split >= split) piece = piece.parent as Piece
      if (piece.recording.guards.at(split)?.sign === sign) continue
      const known = piece.children.get(3 * split + sign)
      if (known === undefined) return this.add(this.record(point), piece, split, sign)
      piece = known
    }
  }

  private add(recording: Recording, parent: Piece, split: number, sign: number): Piece {
    this.nodes += NODES_PER_PIECE + recording.runs.effects.reals.nodes.graph.size
    if (this.nodes > MAX_NODES && recording.runs.whole !== undefined) {
      this.nodes = 0
      return pieceOf(recording)
    }
    const piece = pieceOf(recording, parent, split)
    if (this.nodes <= MAX_NODES) parent.children.set(3 * split + sign, piece)
    return piece
  }
}
