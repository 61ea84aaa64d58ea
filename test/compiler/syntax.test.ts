import { readdirSync, readFileSync } from 'node:fs'
import { transformSync } from 'esbuild'
import { describe, expect, test } from 'vitest'
import { asCompiled, asWritten, compile } from './support/load.js'

const TYPESCRIPT = { sourceType: 'module', parserOpts: { plugins: ['typescript'] } }

describe('code with no measure behaves as before', () => {
  test.each([
    'const f = () => 1, o = { g: function () {}, ["h" + 1]: () => 2 }; return [f.name, o.g.name, o.h1.name, f.length]',
    'const f = (a) => a; return [Reflect.ownKeys(f), String(f).includes("=>")]',
    'return f(); function f() { return typeof g + h } var g, h',
    'class A { #n = 1; static of = () => new A(); get n() { return [1].map(() => this.#n) } } return A.of().n',
    'function* g() { const x = yield 1; yield x } const it = g(); return [it.next(), it.next(5)]',
    'const fs = []; for (let i = 0; i < 2; i++) fs.push(() => i); return fs.map((f) => f())',
    'const f = function fact(n) { return n ? n * fact(n - 1) : arguments.length }; return f(4)',
    'const $giry = 1, $gCode1 = () => $giry; return $gCode1()',
    'let f; f ??= () => 1; const { g = () => 2 } = {}; return [f.name, g.name]'
  ])('%s', (body) => {
    const source = `exports.run = () => { ${body} }`
    expect(asCompiled(source).run()).toEqual(asWritten(source).run())
  })
})

test('a file without the directive is left alone', () => {
  expect(compile('const f = () => 1;')).toBe('const f = () => 1;')
})

test('it rejects none of the TypeScript in the library', () => {
  const folders = ['src/measure', 'src/runtime', 'src/codec']
  const files = folders.flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith('.ts'))
      .map((name) => `${folder}/${name}`)
  )
  expect(files.length).toBeGreaterThan(30)
  for (const file of files) {
    const code = compile(`'use giry'\n${readFileSync(file, 'utf8')}`, TYPESCRIPT)
    expect(() => transformSync(code, { loader: 'ts' }), file).not.toThrow()
  }
})

test('a measure that is tested or dropped is warned of, with its file and line', () => {
  const warnings: string[] = []
  const source = `'use giry'
    import * as M from 'giry-ts'
    const coin = M.bernoulli(0.5)
    function* hit() { if (!(yield* coin)) return }
    export const model = M.gen(function* () {
      if (coin) yield* hit()
      M.condition(true)
      hit()
      const other = M.isMeasure(coin) ? coin : M.of(true)
      return (yield* other) && M.bernoulli(0.5) ? 1 : 0
    })`
  compile(source, TYPESCRIPT, ({ message }) => void warnings.push(message))
  expect(
    warnings.map((message) => /model.js:(\d+): a measure is (\w+)/.exec(message).slice(1).join(' '))
  ).toEqual(['6 used', '7 dropped', '8 dropped', '10 used'])
})
