import { keyOfNode } from '../../../../machine/compiled/constant-keys.js'
import { compiledFileOf } from '../../../../measure/compiled.js'
import type { Node } from '../../../../measure/node.js'
import type { Level } from '../../../core/level.js'
import type { Pass } from '../../../core/pass.js'
import type { Path } from '../../../core/path.js'
import type { Domain } from '../../../core/plugins.js'
import type { Sink } from '../../../core/sink.js'
import { draw } from '../../../core/subprogram.js'
import type { Independence } from './independence.js'

/** Past this many it starts afresh, so that programs that never repeat cannot fill memory. */
const MAX_KNOWN = 100_000

/** The function of a program that may be worth sharing. */
const functionOf = (node: Node): unknown => {
  switch (node.kind) {
    case 'flatMap':
    case 'step':
      return node.f
    case 'iterate':
    case 'loop':
      return node.step
    default:
      return undefined
  }
}

const beneathMap = (node: Node): Node => (node.kind === 'map' ? node.source : node)

/**
 * Evaluates a program that compiled code has built again as the first that it built, whose table the core keeps.
 * It does for `flatMap` and `Do` what `memo` does by hand.
 */
export class RepeatedPrograms implements Domain {
  private readonly firsts: Map<string, Node> = new Map()
  /** What `takes` found for the node that it took last. */
  private first: Node | undefined = undefined

  constructor(
    private readonly pass: Pass,
    private readonly independence: Independence
  ) {}

  takes(node: Node): boolean {
    if (
      !compiledFileOf(functionOf(node.kind === 'normalize' ? beneathMap(node.source) : node)) ||
      this.pass.nextBirth > 0
    )
      return false
    const key = keyOfNode(node, this.independence.topLevel)
    if (key === undefined) return false
    this.pass.report.compiled.isUsed = true
    const first = this.firsts.get(key)
    // The first may read a variable that has changed since.
    this.first =
      first && (first === node || keyOfNode(first, this.independence.topLevel) === key) ? first : undefined
    if (this.firsts.size >= MAX_KNOWN) this.firsts.clear()
    if (!this.first) this.firsts.set(key, node)
    return this.first !== undefined && this.first !== node
  }

  evaluate(level: Level, _: Node, path: Path, sink: Sink): void {
    this.independence.check(this.independence.topLevel, false)
    draw(level, this.first as Node, path, sink.ledger, (value, next) => sink.take(value, next))
  }
}
