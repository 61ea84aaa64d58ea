import { SourceMap, type SourceMapPayload } from 'node:module'

const MARK = '//# sourceMappingURL=data:application/json;'

/** A place in a file. Lines count from 1, and columns from 0. */
export interface Position {
  readonly line: number
  readonly column: number
}

/** The source map at the end of some code, if there is one that can be read. */
export const inlineMapOf = (code: string): SourceMap | undefined => {
  const start = code.lastIndexOf(MARK)
  const encoded = start < 0 ? undefined : /base64,([\w+/=]+)\s*$/.exec(code.slice(start))?.[1]
  if (encoded === undefined) return undefined
  try {
    return new SourceMap(JSON.parse(Buffer.from(encoded, 'base64').toString()) as SourceMapPayload)
  } catch {
    return undefined
  }
}

export const withInlineMap = ({ code, map }: { readonly code: string; readonly map: object }): string =>
  `${code}\n${MARK}base64,${Buffer.from(JSON.stringify(map)).toString('base64')}\n`

/** Where a place in generated code came from. */
export const originOf = (map: SourceMap, { line, column }: Position): Position | undefined => {
  const entry = map.findEntry(line - 1, column)
  return 'originalLine' in entry ? { line: entry.originalLine + 1, column: entry.originalColumn } : undefined
}
