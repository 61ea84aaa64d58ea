// scripts/check-ways-in.js runs each way in from the packed library.
import { transformSync } from 'esbuild'
import { describe, expect, it } from 'vitest'
import { compile } from '../../src/plugins/compile.js'
import { hasDirective } from '../../src/plugins/directive.js'

describe('the directive', () => {
  it.each([
    "'use giry'",
    '\uFEFF"use giry";',
    "#!/usr/bin/env node\r\n// one\r\n/* two\n */ 'use strict'; 'use client'\n'use giry'",
    '__filename="/a\\"b.ts";(()=>{\n"use strict";"use giry";var x'
  ])('is found in %j', (source) => expect(hasDirective(source)).toBe(true))

  it.each([
    '',
    "// 'use giry'",
    "/* 'use giry' */",
    "import 'a'\n'use giry'",
    "f('use giry')",
    '`use giry`',
    "/* 'use giry'"
  ])('is not found in %j', (source) => expect(hasDirective(source)).toBe(false))
})

describe('compiling a file', () => {
  const compiled = (path: string, source: string) => {
    const warnings: string[] = []
    return { output: compile({ path, source, warn: (message) => warnings.push(message) }), warnings }
  }
  const MODEL =
    "'use giry'\nimport * as M from 'giry-ts'\n\nexport const m = M.gen(function* () {\n  M.condition(false)\n})\n"

  it.each([
    ['a.ts', 'export const f = <A>(a: unknown): A => <A>a'],
    ['a.tsx', 'export const f = (a: string) => <b>{a}</b>'],
    ['a.js', 'export const f = (a) => <b>{a}</b>'],
    [
      'a.ts',
      'export class A { @b() accessor c = 1; constructor(@d private e: number) {} }\nexport const f = () => 1'
    ],
    ['a.ts', 'export @b class A {}\nexport const f = () => { using c = d() }'],
    ['a.js', 'with (a) b\nconst f = () => 1\nreturn']
  ])('reads %s: %j', (path, code) => {
    const { output, warnings } = compiled(path, `'use giry'\nconst twice = (x) => 2 * x\n${code}`)
    expect(warnings).toEqual([])
    expect(output?.code).toContain('giry-ts/runtime')
  })

  it('leaves a file that it cannot read to the next tool, and says so', () => {
    const { output, warnings } = compiled('/a/b.ts', "'use giry'\nconst = 1")
    expect(output).toBeUndefined()
    expect(warnings).toEqual([expect.stringMatching(/^\/a\/b\.ts is not compiled: Unexpected token \(2:6\)/)])
  })

  it("names the user's line after another tool has moved it", () => {
    const options = { loader: 'ts', minifyWhitespace: true, keepNames: true, sourcemap: 'inline' } as const
    const { warnings } = compiled('/a.ts', transformSync(MODEL, options).code)
    expect(warnings).toEqual([expect.stringMatching(/a\.ts:5: /)])
  })
})
