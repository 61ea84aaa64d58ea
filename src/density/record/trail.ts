// The weights of runs that branch and merge. What two runs have in common stays outside the sum of their weights.
import type { Algebra } from '../../measure/algebra.js'
import type { Node } from '../../measure/node.js'
import type { Real } from '../../measure/unknown.js'

/** How a finite draw fell. */
export interface Choice {
  readonly place: number
  readonly value: unknown
}

/** One of the runs that were merged, with its log weight since they parted. */
export interface Branch {
  readonly link: Link
  readonly logWeight: Real
}

/** One term of a run's log weight, after those of `parent`. */
export class Link {
  readonly depth: number
  /** The sum of the terms from here back to an ancestor. */
  private since: { readonly ancestor: Link | undefined; readonly sum: Real } | undefined = undefined

  constructor(
    readonly parent: Link | undefined,
    readonly term: Real,
    readonly choice?: Choice,
    /** Present if runs merged here. `parent` is then where they parted. */
    readonly branches?: ReadonlyArray<Branch>
  ) {
    this.depth = (parent?.depth ?? 0) + 1
  }

  /** The link for a run that went any of these ways. */
  static merge(f: Algebra, links: ReadonlyArray<Link>): Link {
    const ancestor = links.reduce<Link | undefined>((a, b) => Link.ancestorOf(a, b), links[0])
    const branches = links.map((link) => ({ link, logWeight: Link.sumSince(f, link, ancestor) }))
    const total = branches.reduce<Real>((sum, { logWeight }) => f.logAdd(sum, logWeight), -Infinity)
    return new Link(ancestor, total, undefined, branches)
  }

  private static ancestorOf(first: Link | undefined, second: Link | undefined): Link | undefined {
    let [a, b] = [first, second]
    while (a !== b)
      if ((a?.depth ?? 0) > (b?.depth ?? 0)) a = a?.parent
      else b = b?.parent
    return a
  }

  private static sumSince(f: Algebra, last: Link, ancestor: Link | undefined): Real {
    const waiting: Link[] = []
    let sum: Real = 0
    for (let link: Link | undefined = last; link !== ancestor && link !== undefined; link = link.parent) {
      if (link.since !== undefined && link.since.ancestor === ancestor) {
        sum = link.since.sum
        break
      }
      waiting.push(link)
    }
    for (const link of waiting.reverse()) link.since = { ancestor, sum: (sum = f.add(sum, link.term)) }
    return sum
  }
}

/** Where a run has got to. */
export interface Path {
  readonly link: Link
  /** How many coordinates it has used. */
  readonly cursor: number
  /** How many values it has observed, and how many densities those hold. */
  readonly observed: number
  readonly densities: number
}

export interface Outcome {
  readonly value: unknown
  readonly path: Path
}

/** A program to run on a path, and whether anything will look at its value. */
export type Request = readonly [node: Node, path: Path, isWanted: boolean]

/** A part of a sweep. It is sent the outcomes of each program that it asks for. */
export type Run<Result = Outcome[]> = Generator<Request, Result, Outcome[]>

/** Every branch that a run ending in `last` may have taken. */
export const branchesBefore = (last: Link): Branch[] => {
  const found: Branch[] = []
  const seen = new Set<Link>()
  const waiting = [last]
  while (waiting.length > 0)
    for (let link = waiting.pop(); link !== undefined && !seen.has(link); link = link.parent) {
      seen.add(link)
      for (const branch of link.branches ?? []) {
        found.push(branch)
        waiting.push(branch.link)
      }
    }
  return found
}

/** The finite draws of one run that ends in `last`, in order. `pick` says which way it came at each merge. */
export const choicesBefore = (last: Link, pick: (branches: ReadonlyArray<Branch>) => number): Choice[] => {
  const choices: Choice[] = []
  for (let link: Link | undefined = last; link !== undefined;) {
    if (link.choice !== undefined) choices.push(link.choice)
    link = link.branches === undefined ? link.parent : link.branches[pick(link.branches)].link
  }
  return choices.reverse()
}
