import type { Node, NodeOf } from '../../../measure/node.js'
import type { Real } from '../../../measure/unknown.js'
import type { Level } from '../../core/level.js'
import type { Path } from '../../core/path.js'
import type { Domain } from '../../core/plugins.js'
import type { Sink } from '../../core/sink.js'
import { PendingDerived } from '../../variables/derived.js'
import type { Variables } from '../../variables/variable.js'
import { Affine } from './handler.js'
import { isNormal, NormalLaws, type NormalNode } from './laws.js'
import { evaluateObserve, observesForms } from './observe.js'
import { Space } from './space.js'

/** Normal draws that keep their joint law through affine functions and observations. */
export class Gaussians implements Domain {
  private laws: NormalLaws | undefined = undefined
  private made: Space | undefined = undefined

  /** Unless it `isOn`, it only reports that the program has such draws. */
  constructor(
    private readonly variables: Variables,
    private readonly isOn: boolean
  ) {}

  private get space(): Space {
    return (this.made ??= new Space(this.variables, (space) => new Affine(space)))
  }

  takes(node: Node): boolean {
    if (!this.isOn) {
      if (node.kind === 'symbolic' && isNormal(node.source)) this.variables.pass.report.hasNormals = true
      return false
    }
    // An inner evaluation sums over its own draws, each of which needs a law of its own for that.
    if (this.variables.pass.top?.parent) return false
    return node.kind === 'observe' ? observesForms(node) : isNormal(node)
  }

  evaluate(level: Level, node: NormalNode | NodeOf<'observe'>, path: Path, sink: Sink): void {
    const { space } = this
    const laws = (this.laws ??= new NormalLaws(level.pass))
    if (node.kind === 'observe') return evaluateObserve(space, laws, level, node, path, sink)
    const draw = (): PendingDerived => {
      const { means, noise, isVector } = laws.of(node)
      const reals: ReadonlyArray<Real> = space.draw(level, means, noise)
      return new PendingDerived(level.pass, isVector ? reals : reals[0])
    }
    level.call(draw, undefined, path, sink)
  }
}
