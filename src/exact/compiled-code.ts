// How the evaluator reaches its methods for compiled code without importing them. Each compiled file brings them
// along, so the bundle of a program that has none leaves them out.
import { compiledFileOf, type SourceFile } from '../measure/compiled.js'
import type { Node } from '../measure/node.js'
import type { Level } from './core/level.js'
import type { Pass } from './core/pass.js'
import type { Path } from './core/path.js'
import type { Domain } from './core/plugins.js'
import type { Sink } from './core/sink.js'
import type { GeneratorSettings } from './solvers/chains/compiled/index.js'

/** How a pass treats compiled code. */
export interface CompiledSettings extends Omit<GeneratorSettings, 'independence'> {
  /** Whether runs of the program that take turns disturb each other. */
  readonly interferes: () => boolean
}

/** What follows compiled code in one pass. */
export interface CompiledPlugins {
  readonly domains: ReadonlyArray<Domain>
  /** Keeps generators from copying some objects with their locals. */
  keepIdentities(objects: ReadonlyArray<object>): void
}

/** All that exact evaluation does only for compiled code. */
export interface CompiledMethods {
  pluginsFor(pass: Pass, settings: CompiledSettings): CompiledPlugins
  /** Whether a node is a generator that can be run by its states. */
  hasMachine(node: Node): boolean
  /** The program with its continuous draws left undecided. */
  withTwins(node: Node): Node
  /** The program with each infinite draw as `count` values and one range. */
  withWholeTails(node: Node, count: number): Node
}

export const methodsOf = (file: SourceFile): CompiledMethods => file.methods as CompiledMethods

const beneathMap = (node: Node): Node => (node.kind === 'map' ? node.source : node)

/** The function of a node that a domain for compiled code might take. */
const functionOf = (whole: Node): unknown => {
  const node = whole.kind === 'normalize' ? beneathMap(whole.source) : whole
  switch (node.kind) {
    case 'gen':
      return node.body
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

/** Stands for the domains of compiled code, which it sets up once the program is known to have some. */
export class CompiledCode implements Domain {
  private plugins: CompiledPlugins | undefined = undefined
  /** The objects to tell them of, once they are set up. */
  private readonly kept: Set<object> = new Set()
  /** The domain that took the last node. */
  private taker: Domain | undefined = undefined

  constructor(
    private readonly pass: Pass,
    private readonly settings: CompiledSettings
  ) {
    this.setUp(pass.report.compiled.file)
  }

  keepIdentities(objects: ReadonlyArray<object>): void {
    if (this.plugins) this.plugins.keepIdentities(objects)
    else for (const object of objects) this.kept.add(object)
  }

  takes(node: Node): boolean {
    if (!this.plugins) this.setUp(compiledFileOf(functionOf(node)))
    if (!this.plugins) return false
    for (const domain of this.plugins.domains) {
      if (!domain.takes(node)) continue
      this.taker = domain
      return true
    }
    return false
  }

  evaluate(level: Level, node: Node, path: Path, sink: Sink): void {
    this.taker?.evaluate(level, node, path, sink)
  }

  private setUp(file: SourceFile | undefined): void {
    if (!file) return
    this.pass.report.compiled.file = file
    this.plugins = methodsOf(file).pluginsFor(this.pass, this.settings)
    this.plugins.keepIdentities([...this.kept])
  }
}
