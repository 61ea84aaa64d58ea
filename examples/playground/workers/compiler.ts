// TypeScript to a CommonJS script, through the 'use giry' compiler.
import { transform } from '@babel/standalone'
import giry, { type CompilerOptions } from '../../../src/compiler/index.js'
import { type Compiled, type Fault, SOURCE_NAME } from '../protocol.js'
import { serve } from './channel.js'

const PLACE = new RegExp(`^/?${SOURCE_NAME}:(\\d+:)? `)

/** Babel's message starts with the file, and ends with the place and an excerpt, which marks its line with `>`. */
const faultOf = (error: unknown): Fault => {
  const { message, loc } = error as { message: string; loc?: { line: number; column: number } }
  const [first] = message.split('\n')
  const marked = /^> *(\d+) \|/m.exec(message)
  return {
    message: first.replace(PLACE, '').replace(/ \(\d+:\d+\):?$/, ''),
    line: loc?.line ?? (marked ? Number(marked[1]) : undefined),
    column: loc?.column
  }
}

const compile = (source: string): Compiled => {
  const warnings: Fault[] = []
  const options: CompilerOptions = {
    onWarning: ({ message, line }) => void warnings.push({ message: message.replace(PLACE, ''), line })
  }
  try {
    const { code, map } = transform(source, {
      filename: SOURCE_NAME,
      plugins: [
        [giry, options],
        'transform-export-namespace-from',
        'transform-dynamic-import',
        ['transform-modules-commonjs', { importInterop: 'none' }]
      ],
      presets: [['typescript', { allowDeclareFields: true }]],
      sourceMaps: true,
      compact: false,
      comments: false,
      highlightCode: false
    })
    return { code: code ?? '', map: JSON.stringify(map), warnings }
  } catch (error) {
    return { fault: faultOf(error) }
  }
}

serve<string, Compiled>((source, send) => send(compile(source)))
