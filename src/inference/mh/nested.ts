import type { Node } from '../../measure/node.js'
import { Forward } from '../../sampling/forward.js'

/** Draws from a `normalize` in the middle of another machine's run, whose custodian it must be given. */
export class Nested extends Forward {
  /** What an accepted try has changed stays changed until that outer run ends. */
  protected override execute(start: Node | undefined): boolean {
    const mark = this.custodian.beginTry()
    const ended = this.proceed(start)
    if (!ended) this.custodian.undoTry(mark)
    this.custodian.keepTry(mark)
    return ended
  }
}
