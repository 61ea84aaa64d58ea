// Writes a generator as a `Resumable` (measure/compiled.ts): a function that goes from one pause to the next.
import * as t from '@babel/types'
import type { Copy } from '../copy.js'
import type { Names } from '../names.js'
import { assign, declare, field, id, invoke, record } from '../syntax.js'
import { type Block, reachableFrom, successorsOf } from './blocks.js'
import { Builder } from './builder.js'
import { counterIn } from './counter.js'
import { liveness } from './liveness.js'
import { rolesAfter } from './roles.js'
import { Statements } from './statements.js'
import { unorderedIn } from './unordered.js'

/** Where a machine may pause: the block that it goes on with, and the locals that it saves. */
interface Place {
  readonly block: Block
  readonly kind: 'merge' | 'turn' | 'draw'
  readonly line: number
  readonly live: ReadonlyArray<string>
}

const number = (value: number): t.Expression => t.numericLiteral(value)

/** The blocks of a generator. The first takes what it captured and its arguments from the saved values. */
const lowered = ({ captured, params, body }: Copy, names: Names): Builder => {
  const out = new Builder(names)
  const statements = new Statements(out)
  const taking = (patterns: ReadonlyArray<t.Node>, index: number): t.VariableDeclarator[] => {
    const list = t.memberExpression(id(names.saved), number(index), true)
    if (!patterns.every((pattern) => t.isIdentifier(pattern)))
      return [t.variableDeclarator(t.arrayPattern(patterns as t.Identifier[]), list)]
    return patterns.map((name, i) =>
      t.variableDeclarator(name, t.memberExpression(t.cloneNode(list), number(i), true))
    )
  }
  for (const each of [...taking(captured.map(id), 1), ...taking(params, 2)])
    statements.write(t.variableDeclaration('let', [each]))
  for (const statement of body) statements.write(statement)
  return out
}

/** The cases of the switch that runs the blocks, and the places at which they pause. */
const casesOf = (
  blocks: ReadonlyArray<Block>,
  live: Map<Block, Set<string>>,
  names: Names
): readonly [t.SwitchCase[], Place[]] => {
  const places: Place[] = []
  const pause = (kind: Place['kind'], block: Block, line: number): t.Statement => {
    const saved = [...(live.get(block) ?? [])].sort()
    return t.returnStatement(
      t.arrayExpression([number(places.push({ kind, block, line, live: saved })), ...saved.map(id)])
    )
  }
  const jump = (to: Block): t.Statement[] => [
    t.expressionStatement(assign(id(names.block), number(blocks.indexOf(to)))),
    t.continueStatement()
  ]
  const ending = ({ end }: Block, following: Block | undefined): t.Statement[] => {
    const onTo = (next: Block): t.Statement[] => (next === following ? [] : jump(next))
    switch (end.kind) {
      case 'jump':
        return onTo(end.next)
      case 'branch':
        return [
          t.ifStatement(t.unaryExpression('!', end.value), t.blockStatement(jump(end.otherwise))),
          ...onTo(end.next)
        ]
      case 'return':
        return [t.returnStatement(invoke(names.driver, 'finish', [end.value]))]
      case 'merge':
      case 'turn':
        return [
          t.ifStatement(
            field(id(names.driver), end.kind === 'merge' ? 'merges' : 'pausesAtTurns'),
            pause(end.kind, end.next, end.line)
          ),
          ...onTo(end.next)
        ]
      case 'draw':
        if (!end.next) return [t.expressionStatement(end.value), t.returnStatement()]
        return [
          t.ifStatement(t.unaryExpression('!', end.value), pause(end.kind, end.next, end.line)),
          ...onTo(end.next)
        ]
    }
  }
  return [
    blocks.map((block, i) => t.switchCase(number(i), [...block.statements, ...ending(block, blocks[i + 1])])),
    places
  ]
}

export const machineOf = (copy: Copy, names: Names): t.Expression => {
  const { locals, blocks: written } = lowered(copy, names)
  const reached = reachableFrom([written[0]])
  const blocks = written.filter((block) => reached.has(block))
  const [cases, places] = casesOf(blocks, liveness(blocks, locals, names), names)
  const saved = (index: number): t.Expression => t.memberExpression(id(names.saved), number(index), true)
  const restoring = places.map(({ block, live }, i) =>
    t.switchCase(number(i + 1), [
      ...live.map((name, slot) => t.expressionStatement(assign(id(name), saved(slot + 1)))),
      t.expressionStatement(assign(id(names.block), number(blocks.indexOf(block)))),
      t.breakStatement()
    ])
  )
  const body = t.blockStatement([
    ...declare(locals),
    t.variableDeclaration('let', [t.variableDeclarator(id(names.block), number(0))]),
    t.switchStatement(saved(0), restoring),
    t.forStatement(null, null, null, t.switchStatement(id(names.block), cases))
  ])
  const counter = counterIn(blocks, locals)
  const unordered = unorderedIn(blocks)
  const all = [...locals]
  const described = places.map(({ kind, block, line, live }) => {
    const roles = kind === 'draw' ? rolesAfter(block, live) : []
    const sorted = live.flatMap((name, i) => (unordered.has(name) ? [i + 1] : []))
    return {
      line,
      ids: live.map((name) => all.indexOf(name)),
      locals: live.map((name) => names.original(name) ?? ''),
      counter: counter === undefined ? 0 : live.indexOf(counter) + 1,
      ...(kind === 'turn' && { isTurn: true }),
      ...(roles.some((role) => role !== 'read') && { roles }),
      ...(sorted.length > 0 && { unordered: sorted })
    }
  })
  return record({
    places: t.valueToNode([{ line: 0, ids: [], locals: [], counter: 0 }, ...described]),
    loops: t.booleanLiteral(places.some(({ block }) => reachableFrom(successorsOf(block)).has(block))),
    resume: t.arrowFunctionExpression([names.driver, names.saved, names.operators].map(id), body)
  })
}
