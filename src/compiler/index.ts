// The compiler, as a Babel plugin. It leaves each function of a 'use giry' file as it is, and marks it with copies
// that interpreters can follow. docs/architecture.md says how they are used.
import type { NodePath, PluginObj, PluginPass } from '@babel/core'
import * as t from '@babel/types'
import { chainOf, codeOf } from './code.js'
import { markAll } from './marks.js'
import { Names } from './names.js'
import { type Facts, survey } from './survey.js'
import { field, id, lazyList, record } from './syntax.js'
import { type Warning, warningsFor } from './warnings.js'

export type { Warning }

/** Options of the Babel plugin. */
export interface CompilerOptions {
  /** Told of each likely mistake. By default it is printed with `console.warn`. */
  readonly onWarning?: (warning: Warning) => void
}

const DIRECTIVE = 'use giry'
const RUNTIME = 'giry-ts/runtime'

// A `var`, since a function that is hoisted may be called from a circle of imports before its file has run.
const define = (name: string, value: t.Expression): t.Statement =>
  t.variableDeclaration('var', [t.variableDeclarator(id(name), value)])

const importOfRuntime = (program: NodePath<t.Program>, name: string): t.Statement => {
  const isModule = program.node.body.some((statement) => t.isImportOrExportDeclaration(statement))
  const isCommonJs = ['require', 'module', 'exports'].some((global) => program.scope.hasGlobal(global))
  return program.node.sourceType === 'script' || (isCommonJs && !isModule)
    ? define(name, t.callExpression(id('require'), [t.stringLiteral(RUNTIME)]))
    : t.importDeclaration([t.importNamespaceSpecifier(id(name))], t.stringLiteral(RUNTIME))
}

/** A copy needs code for each function that it makes, and a generator that cannot be copied says why. */
const needsCode = ({ obstacle, path }: Facts): boolean =>
  !obstacle || (path.node.generator === true && !path.isMethod())

const compile = (program: NodePath<t.Program>, file: string): void => {
  const names = new Names(program.node)
  const found = survey(program)
  const codes = new Map([...found.functions.values()].filter(needsCode).map((facts) => [facts, names.code()]))
  if (codes.size === 0) return
  const library = (takesReals: boolean): t.Expression =>
    lazyList([...found.library].filter(([, takes]) => takes === takesReals).map(([text]) => chainOf(text)))
  const opening = [
    importOfRuntime(program, names.runtime),
    define(
      names.file,
      record({
        name: t.stringLiteral(file),
        methods: field(id(names.runtime), 'methods'),
        transparent: library(true),
        opaque: library(false)
      })
    ),
    ...[...codes].map(([facts, name]) => define(name, codeOf(facts, { survey: found, names, codes })))
  ]
  markAll(codes, found, names)
  program.node.body.unshift(...opening)
  program.scope.crawl()
}

/** The Babel plugin that compiles a file that starts with 'use giry'. */
export default function giry(): PluginObj {
  return {
    name: 'giry-ts',
    visitor: {
      Program: (program: NodePath<t.Program>, { filename, opts }: PluginPass): void => {
        const { directives } = program.node
        const others = directives.filter(({ value }) => value.value !== DIRECTIVE)
        if (others.length === directives.length) return
        // Without its directive, the output is not compiled a second time.
        program.node.directives = others
        const { onWarning = ({ message }: Warning): void => console.warn(message) } = opts as CompilerOptions
        const path = filename ?? 'model'
        for (const warning of warningsFor(program, path)) onWarning(warning)
        // `eval` can reach any variable. Only the last part of the path is kept, since the output may be shipped.
        if (!program.scope.hasGlobal('eval')) compile(program, path.replace(/^.*[\\/]/, ''))
      }
    }
  }
}
