// What a browser's bundler makes of the built package.
import { runInNewContext } from 'node:vm'
import { gzipSync } from 'node:zlib'
import { buildSync } from 'esbuild'
import { describe, expect, it } from 'vitest'
import { root } from './support/manual.js'

const bundle = (contents, format = 'esm') => {
  const { outputFiles, metafile } = buildSync({
    stdin: { contents, resolveDir: root },
    absWorkingDir: root,
    platform: 'browser',
    bundle: true,
    minify: true,
    format,
    write: false,
    metafile: true,
    logLevel: 'error'
  })
  const [{ inputs }] = Object.values(metafile.outputs)
  const [{ text }] = outputFiles
  const files = Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0)
  return { text, files, kilobytes: gzipSync(text).length / 1000 }
}

const using = (names) => bundle(`export { ${names} } from 'giry-ts'`)

describe('a bundle', () => {
  it('of the whole root export is under 280 KB gzipped', () => {
    expect(bundle("export * from 'giry-ts'").kilobytes).toBeLessThan(280)
  })

  it.for(['giry-ts', 'giry-ts/stump', 'giry-ts/networks'])('keeps nothing of an unused %s', (name) => {
    expect(bundle(`import * as unused from '${name}'`).text).toBe('')
  })

  it.for([
    ['Do, bind, flatMap, gen', 2, /distributions|exact|machine|sampling|numeric/],
    ['uniformInt, bernoulli, condition', 8, /continuous\/|vendor|exact|machine|sampling|laws/],
    ['normal', 15, /gamma|exact|machine|sampling|laws/],
    [
      'uniformInt, enumerate',
      150,
      /inference|sampling|weibull|dirichlet|compiler|chains\/compiled|lifting\/lift|wasm|vega/
    ],
    ['uniformInt, sample', 170, /inference|weibull|dirichlet|compiler|chains\/compiled|wasm|vega/]
  ])('of %s is under %d KB, and has no file that matches %s', ([names, limit, unused]) => {
    const { kilobytes, files } = using(names)
    expect(kilobytes).toBeLessThan(limit)
    expect(files.filter((file) => unused.test(file))).toEqual([])
  })

  it('is as small through a namespace import', () => {
    const { files } = bundle("import * as M from 'giry-ts'; export const die = M.uniformInt(1, 6)")
    expect(files.filter((file) => file !== '<stdin>')).toEqual(using('uniformInt').files)
  })

  it('draws an SVG where code cannot be made from text, as under a content security policy', async () => {
    const program = `import * as M from 'giry-ts'
      import { svg } from 'giry-ts/plot'
      report(svg(M.law(M.normal(0, 1))))`
    const drawn = new Promise((report) => {
      const globals = { report, setTimeout, setInterval, structuredClone, console }
      runInNewContext(bundle(program, 'iife').text, globals, { contextCodeGeneration: { strings: false } })
    })
    expect(await drawn).toMatch(/^<svg.*<path/)
  })

  it("runs without Node's globals", () => {
    const program = `import * as M from 'giry-ts'
      report(String(M.probability(M.uniformInt(1, 6), (face) => face > 4).rational))
      report(M.law(M.normal(0, 1)).quantile(0.975).toFixed(3))
      report(M.sample(M.gamma(2, 1), { n: 3, seed: 1 }).length)`
    const reported = []
    runInNewContext(bundle(program, 'iife').text, { report: (value) => reported.push(value) })
    expect(reported).toEqual(['1/3', '1.960', 3])
  })
})
