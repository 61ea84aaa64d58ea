// The one file of this folder that loads Babel, which takes 0.2 s. The others load it only for a file to compile.
import {
  type ParserOptions,
  parseSync,
  type PluginObj,
  transformFromAstSync,
  type types as t
} from '@babel/core'
import giry, { type CompilerOptions } from '../compiler/index.js'
import { inlineMapOf } from './source-maps.js'
import { dropNaming, relocate, unwrap } from './transpiled.js'

/** A file to compile. */
export interface Input {
  readonly source: string
  readonly path: string
  /** Whether it is known to be CommonJS. */
  readonly isScript?: boolean
  readonly warn: (message: string) => void
}

/** Compiled code, which keeps any types and JSX for the next tool. */
export interface Output {
  readonly code: string
  readonly map: { version: number; sources: string[]; names: string[]; mappings: string }
}

type Syntax = NonNullable<ParserOptions['plugins']>

/** The project's own Babel settings are for its own build. */
const ALONE = {
  babelrc: false,
  configFile: false,
  browserslistConfigFile: false,
  highlightCode: false
} as const

/** The ways to read a file, likeliest first. The two kinds of decorator cannot be allowed at once. */
const readingsOf = ({ path, isScript }: Input): ParserOptions[] => {
  const language: Syntax = /\.[cm]?ts$/.test(path)
    ? ['typescript']
    : /\.tsx$/.test(path)
      ? ['typescript', 'jsx']
      : ['jsx']
  const decorators: Syntax = ['decorators-legacy', 'decorators']
  return (isScript ? (['script'] as const) : (['module', 'script'] as const)).flatMap((sourceType) =>
    decorators.map((kind) => ({
      sourceType,
      allowReturnOutsideFunction: sourceType === 'script',
      plugins: [
        ...language,
        kind,
        'decoratorAutoAccessors',
        'explicitResourceManagement',
        'deprecatedImportAssert'
      ] as Syntax
    }))
  )
}

const parse = (input: Input): t.File => {
  const errors: unknown[] = []
  for (const parserOpts of readingsOf(input))
    try {
      return parseSync(input.source, { ...ALONE, filename: input.path, parserOpts }) as t.File
    } catch (error) {
      errors.push(error)
    }
  throw errors[0]
}

const transform = (input: Input): Output => {
  const { source, path, warn } = input
  const file = parse(input)
  const earlier = inlineMapOf(source)
  const wrap = unwrap(file)
  if (earlier) relocate(file, earlier)
  if (earlier) dropNaming(file)
  const options: CompilerOptions = { onWarning: ({ message }) => warn(message) }
  const wrapping: PluginObj = { visitor: {}, post: ({ ast }) => wrap?.(ast.program) }
  const { code, map } = transformFromAstSync(file, source, {
    ...ALONE,
    filename: path,
    plugins: [[giry, options], wrapping],
    cloneInputAst: false,
    compact: false,
    sourceMaps: true,
    sourceFileName: path,
    // Its nodes have their first places already.
    inputSourceMap: false as never
  }) as Output
  return {
    code,
    map: earlier ? ({ ...map, sourcesContent: earlier.payload.sourcesContent } as Output['map']) : map
  }
}

/** Compiles a file that has the directive. It gives nothing if Babel cannot read it, so that it runs as it is. */
export const compile = (input: Input): Output | undefined => {
  try {
    return transform(input)
  } catch (error) {
    const [reason] = (error instanceof Error ? error.message : String(error)).split('\n')
    input.warn(`${input.path} is not compiled: ${reason.replace(`${input.path}: `, '')}`)
    return undefined
  }
}
