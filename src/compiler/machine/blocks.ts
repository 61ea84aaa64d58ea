import type * as t from '@babel/types'

/** Statements that run in a row, and what then happens. */
export interface Block {
  readonly statements: t.Statement[]
  end: End
}

export type End =
  | { readonly kind: 'jump'; readonly next: Block }
  | { readonly kind: 'branch'; readonly value: t.Expression; readonly next: Block; readonly otherwise: Block }
  | { readonly kind: 'return'; readonly value: t.Expression }
  /** The last draw has been used and the next is not made yet, so equal runs may merge here. */
  | { readonly kind: 'merge'; readonly next: Block; readonly line: number }
  /** A loop that draws begins a turn. What came before it is often the same for many states. */
  | { readonly kind: 'turn'; readonly next: Block; readonly line: number }
  /** `value` hands the operand of a `yield*` to the driver. With no `next`, its outcome is the result. */
  | {
      readonly kind: 'draw'
      readonly value: t.Expression
      readonly next: Block | undefined
      readonly line: number
    }

export const successorsOf = ({ end }: Block): Block[] => {
  if (end.kind === 'branch') return [end.next, end.otherwise]
  return end.kind === 'return' || !end.next ? [] : [end.next]
}

/** The blocks that can follow those in `start`, with those. */
export const reachableFrom = (start: ReadonlyArray<Block>): Set<Block> => {
  const reached = new Set(start)
  for (const block of reached) for (const next of successorsOf(block)) reached.add(next)
  return reached
}
