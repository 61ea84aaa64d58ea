// What each function of a file depends on, and whether it can be copied to the top level.
import type { NodePath } from '@babel/core'
import * as t from '@babel/types'
import { type Binding, chainFrom, isLibrary, isNamespace, namesIn, sourceOf, takesReals } from './imports.js'
import { Unfollowable } from './syntax.js'
import { type Mention, mentionsIn, needsBox } from './variables.js'

export interface Facts {
  readonly path: NodePath<t.Function>
  /** The locals of other functions or blocks that it uses, and whether it sets each. */
  readonly captured: Map<Binding, boolean>
  /** The top-level values that it uses, such as `die` or `rules.attack`. */
  readonly outer: Set<string>
  /** The line at which it sets a top-level variable. */
  setsOuterAt: number | undefined
  /** Whether it uses a global that may hold objects of the user's. */
  usesGlobals: boolean
  /** Why it cannot be copied. */
  obstacle: Unfollowable | undefined
}

export interface Survey {
  readonly functions: ReadonlyMap<t.Node, Facts>
  /** The variable that an identifier names, unless that is global or at the top level. */
  readonly locals: ReadonlyMap<t.Node, Binding>
  readonly boxed: ReadonlySet<Binding>
  /** The top-level variables and the globals that the file names. */
  readonly outerNames: ReadonlySet<string>
  /** The expressions that always have the same value. */
  readonly fixed: ReadonlySet<t.Node>
  /** Those of them that name something of giry-ts or fp-ts. */
  readonly fromLibrary: ReadonlySet<t.Node>
  /** The values of giry-ts and fp-ts that the file uses, and whether each may be given undecided values. */
  readonly library: ReadonlyMap<string, boolean>
}

const STANDARD_GLOBAL =
  /^(undefined|NaN|Infinity|Math|JSON|Object|Array|Set|Map|Number|String|Boolean|BigInt|\w*Error|\w+\d\w*Array|is(NaN|Finite)|parse(Int|Float)|structuredClone|console)$/

/** Syntax that means something else at the top level, or that hides variables. */
const isTiedToItsPlace = (node: t.Node): string | undefined => {
  if (t.isThisExpression(node) || t.isSuper(node)) return 'this or super'
  if (t.isIdentifier(node, { name: 'arguments' })) return 'arguments'
  if (t.isMetaProperty(node) && node.meta.name === 'new') return 'new.target'
  if (t.isClass(node)) return 'a class declared in a function'
  if (t.isUnaryExpression(node, { operator: 'delete' }) && t.isOptionalMemberExpression(node.argument))
    return 'an optional delete'
  return t.isVariableDeclaration(node) && node.kind.endsWith('using') ? 'a using declaration' : undefined
}

class Surveyor implements Survey {
  readonly functions: Map<t.Node, Facts> = new Map()
  readonly locals: Map<t.Node, Binding> = new Map()
  readonly boxed: Set<Binding> = new Set()
  readonly outerNames: Set<string> = new Set()
  readonly fixed: Set<t.Node> = new Set()
  readonly fromLibrary: Set<t.Node> = new Set()
  readonly library: Map<string, boolean> = new Map()

  constructor(program: NodePath<t.Program>) {
    program.traverse({ Function: (path) => this.add(path) })
    program.traverse({ enter: (path) => this.checkSyntax(path) })
    for (const [binding, mentions] of mentionsIn(program))
      if (binding && !binding.scope.path.isProgram()) this.noteLocal(binding, mentions)
      else for (const mention of mentions) this.noteOuter(binding, mention)
    // What cannot be copied must stay where it can reach its variables. Inner functions come last in the map.
    for (const { path, obstacle, captured } of [...this.functions.values()].reverse())
      if (obstacle && captured.size > 0) this.block(path.getFunctionParent(), obstacle)
  }

  private add(path: NodePath<t.Function>): void {
    const obstacle = path.isMethod() ? new Unfollowable(path.node, 'a method') : undefined
    this.functions.set(path.node, {
      path,
      captured: new Map(),
      outer: new Set(),
      setsOuterAt: undefined,
      usesGlobals: false,
      obstacle
    })
  }

  private block(path: NodePath | null, obstacle: Unfollowable): void {
    const facts = path && this.functions.get(path.node)
    if (facts) facts.obstacle ??= obstacle
  }

  private checkSyntax(path: NodePath): void {
    const { node } = path
    const what = isTiedToItsPlace(node)
    if (what !== undefined)
      for (
        let owner = path.getFunctionParent();
        owner;
        owner = owner.isArrowFunctionExpression() ? owner.getFunctionParent() : null
      )
        this.block(owner, new Unfollowable(node, what))
    if (t.isPrivateName(node) || t.isJSX(node))
      for (const up of path.getAncestry()) this.block(up, new Unfollowable(node, 'a #private name or JSX'))
    if (path.listKey === 'params' && t.isFunction(path.parent))
      path.traverse({
        Function: () => this.block(path.parentPath, new Unfollowable(node, 'a function as a default value'))
      })
    // Babel does not track the names that these declare.
    if (t.isTSModuleDeclaration(node) || t.isWithStatement(node)) this.blockAll(path, node)
    if (t.isTSEnumDeclaration(node) && !path.scope.path.isProgram())
      this.blockAll(path.parentPath as NodePath, node)
  }

  private blockAll(area: NodePath, cause: t.Node): void {
    const obstacle = new Unfollowable(cause, 'a namespace, a local enum or a with statement')
    for (const up of area.getAncestry()) this.block(up, obstacle)
    area.traverse({ Function: (path) => this.block(path, obstacle) })
  }

  private noteLocal(binding: Binding, mentions: ReadonlyArray<Mention>): void {
    if (needsBox(binding, mentions)) this.boxed.add(binding)
    const owner = binding.scope.getFunctionParent()?.path ?? null
    const isLexical = binding.kind === 'let' || binding.kind === 'const'
    for (const { path, role, within, isAfterDeclaration } of mentions) {
      this.locals.set(path.node, binding)
      for (const { node } of within) {
        const captured = this.functions.get(node)?.captured
        captured?.set(binding, role === 'sets' || captured.get(binding) === true)
      }
      if (role === 'declares') continue
      if (binding.kind === 'local')
        this.block(owner, new Unfollowable(path.node, 'a function expression that names itself'))
      const isEarly =
        isLexical && !isAfterDeclaration && within.length === 0 && !binding.path.isFunctionDeclaration()
      // These throw in the original, which a copy would not.
      if (isEarly || (role === 'sets' && binding.kind === 'const'))
        for (const up of [owner, ...within])
          this.block(up, new Unfollowable(path.node, `a misuse of ${path.node.name}`))
    }
  }

  private noteOuter(binding: Binding | undefined, { path, role, within }: Mention): void {
    const { name } = path.node
    this.outerNames.add(name)
    const source = sourceOf(binding)
    const isStandard = !binding && STANDARD_GLOBAL.test(name)
    const depth = Number(binding ? isNamespace(binding) : isStandard) + Number(isLibrary(source))
    const chain = chainFrom(path, 1 + depth)
    const text = namesIn(chain).join('.')
    if (binding ? binding.constant || isLibrary(source) : isStandard)
      for (const link of chain) this.fixed.add(link)
    if (isLibrary(source)) {
      this.fromLibrary.add(chain[chain.length - 1])
      if (role === 'reads') this.library.set(text, takesReals(source, namesIn(chain)))
      return
    }
    for (const facts of within.flatMap(({ node }) => this.functions.get(node) ?? [])) {
      if (binding) facts.outer.add(text)
      else facts.usesGlobals ||= !isStandard
      if (role === 'sets') facts.setsOuterAt ??= path.node.loc?.start.line ?? 0
    }
  }
}

export const survey = (program: NodePath<t.Program>): Survey => new Surveyor(program)
