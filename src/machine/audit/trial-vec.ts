import { GiryError } from '../../errors/giry-error.js'
import { ArrayVec, type Fold, Vec } from '../../measure/vector.js'

const MAX_LISTED = 1000

/** A long vector that happens to hold one value throughout, and so costs one draw. */
export class RepeatedVec<A> extends Vec<A> {
  constructor(
    readonly length: number,
    private readonly item: A
  ) {
    super()
  }

  map<B>(f: (a: A) => B): Vec<B> {
    return new RepeatedVec(this.length, f(this.item))
  }

  fold(fold: Fold): unknown {
    const copies = (count: number): Vec<A> => {
      if (count <= MAX_LISTED) return new ArrayVec(new Array<A>(count).fill(this.item))
      throw new GiryError('unsupported', 'The interpreter is leaving a trial run. Do not catch this error.')
    }
    switch (fold.kind) {
      case 'sum':
      case 'count':
        return this.length * (copies(1).fold(fold) as number)
      case 'counts':
        return [[this.item, this.length]]
      case 'matches':
        return [this.length]
      case 'some':
      case 'distinct':
      case 'longestRun':
        return copies(1).fold(fold)
      case 'rank':
        return copies(1).fold({ kind: 'rank', rank: 1 })
      case 'extremes':
        return copies(fold.count).fold(fold)
      case 'monoid':
      case 'list':
        return copies(this.length).fold(fold)
    }
  }
}

/** A vector whose maps run at each fold, and not once for each element when asked for, as in exact evaluation. */
export class DeferredVec<A> extends Vec<A> {
  constructor(
    readonly length: number,
    private readonly force: () => Vec<A>,
    private readonly handOut: <T>(item: T) => T
  ) {
    super()
  }

  map<B>(f: (a: A) => B): Vec<B> {
    const twice = (item: A): B => {
      f(this.handOut(item))
      return f(this.handOut(item))
    }
    return new DeferredVec(this.length, () => this.force().map(twice), this.handOut)
  }

  fold(fold: Fold): unknown {
    return this.force().fold(fold)
  }
}

/** A vector whose folds go through `onFold` on their way to the program. */
export class InterceptedVec<A> extends Vec<A> {
  constructor(
    private readonly inner: Vec<A>,
    private readonly onFold: (answer: unknown) => unknown
  ) {
    super()
  }

  get length(): number {
    return this.inner.length
  }

  map<B>(f: (a: A) => B): Vec<B> {
    return new InterceptedVec(this.inner.map(f), this.onFold)
  }

  fold(fold: Fold): unknown {
    const answer = this.inner.fold(fold)
    return fold.kind === 'monoid' ? this.onFold(answer) : answer
  }
}
