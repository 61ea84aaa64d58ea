// Writes the `Code` (measure/compiled.ts) of a function: all that interpreters may use in its place.
import * as t from '@babel/types'
import { type Closer, type Copy, copyOf } from './copy.js'
import { machineOf } from './machine/index.js'
import { inferredName, isListCallback, named } from './marks.js'
import type { Names } from './names.js'
import type { Facts, Survey } from './survey.js'
import { asFixed, at, field, id, invoke, lazyList, lineOf, record, Unfollowable } from './syntax.js'
import { twinOf } from './twin.js'

/** What is known of the whole file. */
export interface Unit {
  readonly survey: Survey
  readonly names: Names
  /** The variable that holds the code of each function. */
  readonly codes: ReadonlyMap<Facts, string>
}

/** An expression such as `M.vec.max`, from its text. */
export const chainOf = (text: string): t.Expression => {
  const [first, ...rest] = text.split('.')
  return rest.reduce<t.Expression>(field, id(first))
}

const functionFrom = (node: t.Function, { params, body }: Copy): t.Expression => {
  const [patterns, block] = [params as t.Identifier[], t.blockStatement([...body])]
  return at(
    node,
    t.isArrowFunctionExpression(node)
      ? t.arrowFunctionExpression(patterns, block, node.async)
      : t.functionExpression(null, patterns, block, node.generator, node.async)
  )
}

/** Whether a function is like the one in `gen(() => fight(hero))`, which may be there to start a generator. */
const onlyCalls = ({ path: { node, listKey } }: Facts, { fromLibrary }: Survey): boolean =>
  listKey === 'arguments' &&
  node.params.length === 0 &&
  !node.async &&
  t.isCallExpression(node.body) &&
  !fromLibrary.has(node.body.callee)

/** Such a function as the generator that does the same. */
const delegating = (copy: Copy): Copy => ({
  ...copy,
  body: copy.body.map((each) =>
    t.isReturnStatement(each) ? { ...each, argument: at(each, t.yieldExpression(each.argument, true)) } : each
  )
})

/** What `write` gives, or why it cannot. */
const attempt = <A>(write: () => A): A | Unfollowable => {
  try {
    return write()
  } catch (error) {
    if (error instanceof Unfollowable) return error
    throw error
  }
}

const obstacleAt = (line: number, what: string): t.Expression => t.valueToNode({ line, what })
const whyNot = (result: unknown): t.Expression | undefined =>
  result instanceof Unfollowable ? obstacleAt(result.line, result.what) : undefined
const ifWritten = (result: t.Expression | Unfollowable | undefined): t.Expression | undefined =>
  result instanceof Unfollowable ? undefined : result

export const codeOf = (facts: Facts, { survey, names, codes }: Unit): t.Expression => {
  const { node } = facts.path
  const head = { file: id(names.file), line: t.numericLiteral(lineOf(node)) }
  if (facts.obstacle)
    return record({ ...head, noTwin: whyNot(facts.obstacle), noMachine: whyNot(facts.obstacle) })

  const codeFor = (inner: Facts): string => codes.get(inner) as string
  const closingWith =
    (object: string): Closer =>
    (inner, captured) =>
      invoke(object, 'close', [asFixed(id(codeFor(inner))), t.arrayExpression(captured)])
  const closePlainly: Closer = (inner, captured) =>
    isListCallback(inner.path)
      ? invoke(codeFor(inner), 'make', captured)
      : closingWith(names.runtime)(inner, captured)
  const plain = (): Copy => copyOf(facts, survey, names, closePlainly)
  const twin = (): Copy => twinOf(copyOf(facts, survey, names, closingWith(names.operators)), names)
  const factory = (copy: Copy, first: string[]): t.Expression =>
    t.arrowFunctionExpression(
      [...first, ...copy.captured].map(id),
      named(inferredName(facts.path), functionFrom(node, copy))
    )

  const isRemade =
    facts.captured.size > 0 || facts.path.getFunctionParent() !== null || node.generator === true
  const twinFactory = node.async
    ? new Unfollowable(node, 'an async function')
    : attempt(() => factory(twin(), [names.operators]))
  const isGenerator = node.generator === true && !node.async
  const asGenerator = isGenerator
    ? (copy: Copy): Copy => copy
    : onlyCalls(facts, survey)
      ? delegating
      : undefined
  const lowered = (copy: () => Copy): t.Expression | Unfollowable | undefined =>
    asGenerator && attempt(() => machineOf(asGenerator(copy()), names))
  const machine = lowered(plain)
  const hasBoth = ifWritten(machine) && ifWritten(twinFactory)
  return record({
    ...head,
    isGenerator: isGenerator ? t.booleanLiteral(true) : undefined,
    outer: lazyList([...facts.outer].map(chainOf)),
    usesGlobals: facts.usesGlobals ? t.booleanLiteral(true) : undefined,
    setsOuter:
      facts.setsOuterAt === undefined
        ? undefined
        : obstacleAt(facts.setsOuterAt, 'an assignment to a top-level variable'),
    make: isRemade ? factory(plain(), []) : undefined,
    twin: ifWritten(twinFactory),
    noTwin: whyNot(twinFactory),
    machine: ifWritten(machine),
    noMachine: whyNot(machine),
    twinMachine: hasBoth && ifWritten(lowered(twin))
  })
}
