// These run the built command, as `npm test` leaves it in dist/.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import * as M from 'giry-ts'
import { afterAll, describe, expect, it } from 'vitest'
import { hasShared, sharedPath } from '../support/shared.js'

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))
const cwd = mkdtempSync(join(tmpdir(), 'giry-'))
afterAll(() => rmSync(cwd, { recursive: true }))

const file = (name: string, content: string) => (writeFileSync(join(cwd, name), content), name)
const model = (name: string, code: string) => file(name, `import * as M from 'giry-ts'\n${code}`)
const giry = (...args: string[]) =>
  spawnSync(process.execPath, [MAIN, ...args], { cwd, encoding: 'utf8', timeout: 100_000 })
const json = (...args: string[]) => {
  const { status, stdout, stderr } = giry(...args, '--json')
  expect(status, stderr).toBe(0)
  return JSON.parse(stdout)
}

const PROBLEM = ['--target', '2.5', '--epsilon', '0.1', '--delta', '1/20']
const ODD = ['__proto__', '<b>&\x1b[2J\x9b', '>=1']
const network = file(
  'odd.json',
  JSON.stringify({
    nodes: [
      { name: 'cause', states: ODD, parents: [], table: [[0.25, 0.75, 0]] },
      {
        name: 'sign',
        states: ['>=1', 'no'],
        parents: ['cause'],
        table: [
          [0.6, 0.4],
          [0.2, 0.8],
          [1, 0]
        ]
      }
    ]
  })
)
const data = file('data.csv', 'id;X\n1;1,5\n2;\n3;2\n4;3\n')

describe('giry pac', () => {
  it("sets the theorem's count beside the least one, and draws both", () => {
    const { stdout, stderr } = giry('pac', '--data', data, '--column', 'x', ...PROBLEM, '--plot', 'pac.svg')
    expect(stdout).toMatch(/theorem asks for +29 examples \(n = 28\)/)
    // Success needs one draw of 2, and (2/3)^8 is the first power below 1/20.
    expect(stdout).toMatch(/needs +8 examples/)
    expect(stderr).toBe('giry: skipped 1 empty cell, in row 3\n')
    expect(readFileSync(join(cwd, 'pac.svg'), 'utf8')).toContain('this distribution needs 8')
  })

  it.each(['uniform(0, 5)', '["uniform", 0, 5]', file('mu.json', '["uniform", 0, 5]')])(
    'takes --mu %s',
    (mu) =>
      expect(json('pac', '--mu', mu, ...PROBLEM, '--n', '1')).toMatchObject({
        n: 1,
        holds: false,
        success: { rational: '19/100' }
      })
  )

  it.skipIf(!hasShared)('answers for the iris data', () => {
    const report = json('pac', '--data', sharedPath('data/iris.csv'), '--column', 'petal_length', ...PROBLEM)
    expect([report.n, report.success.rational]).toEqual([28, `${75n ** 29n - 62n ** 29n}/${75n ** 29n}`])
  })
})

describe('giry network', () => {
  it('prints the marginal, with every name kept as text', () => {
    const call = ['network', network, '--query', 'cause', '--given', 'sign=>=1']
    const { marginal, evidenceProbability } = json(...call)
    expect(Object.entries(marginal)).toEqual([
      [ODD[0], 0.5],
      [ODD[1], 0.5],
      [ODD[2], 0]
    ])
    expect(evidenceProbability).toBeCloseTo(0.3, 14)
    expect(giry(...call).stdout + giry(...call, '--json').stdout).not.toMatch(/[^\P{Cc}\n]/u)
  })
})

describe('giry run', () => {
  it('runs TypeScript that uses fp-ts, in a folder with nothing installed', () => {
    const code =
      "import { pipe } from 'fp-ts/function'\nconsole.log(1)\nexport default pipe(M.uniformInt(1, 3), M.map((x: number) => x > 1))"
    const { method, seed, result } = json('run', model('dice.ts', code))
    expect([method, seed, result.entries.map((e) => e.rational)]).toEqual(['enumerate', 1, ['1/3', '2/3']])
  })

  it('solves a continuous law, from CommonJS too', () => {
    const { method, result } = json(
      'run',
      file('law.cjs', "module.exports = require('giry-ts').exponential(1)")
    )
    expect(method).toBe('law')
    expect(result.quantiles[2].x).toBeCloseTo(Math.LN2, 12)
  })

  it('prints the closed-form law of the stump as a plain loop', () => {
    const stump = file(
      'stump.ts',
      `'use giry'
      import * as M from 'giry-ts'
      export default M.gen(function* () {
        let threshold: number = 0
        for (let i = 0; i < 22; i++) {
          const x = yield* M.exponential(1)
          if (x <= 1) threshold = Math.max(threshold, x)
        }
        return threshold
      })`
    )
    const { method, result } = json('run', stump)
    expect([method, result.method]).toEqual(['law', 'closed-form'])
    // No example lies between the threshold and 1.
    for (const { p, x } of result.quantiles) expect((1 - Math.exp(-x) + Math.exp(-1)) ** 22).toBeCloseTo(p, 9)
  })

  it('gives the rows of a file to a model, and writes its draws', () => {
    const data = file('flips.csv', 'Who;Heads;Note\r\nA;yes;\r\nB;no;late\r\nC;yes;\r\n')
    const typed = model(
      'typed.ts',
      `import * as t from 'io-ts'
      export const columns = { heads: t.boolean }
      export default (rows) => M.tap((p) => M.observeAll(M.bernoulli(p), rows.map((row) => row.heads)))(M.uniform(0, 1))`
    )
    const flags = ['--method', 'nuts', '--chains', '2', '--target-acceptance', '0.95', '--draws', 'out.csv']
    const { summary, draws } = json('run', typed, '--data', data, ...flags).result
    expect(Math.abs(summary.value.mean - 3 / 5)).toBeLessThan(5 * summary.value.mcse)
    expect(readFileSync(join(cwd, 'out-2.csv'), 'utf8').trim().split(',').at(-1)).toBe(String(draws.at(-1)))

    const untyped = model(
      'untyped.mjs',
      'export default (rows) => M.of(rows.map((row) => row.Who + row.Note).join())'
    )
    expect(json('run', untyped, '--data', data).result.entries[0].value).toBe('Aundefined,Blate,Cundefined')
    expect(giry('run', untyped).stderr).toMatch(/Give its rows with --data/)
    expect(giry('run', typed, '--data', file('slip.csv', 'heads\nyes\n2')).stderr).toMatch(
      /row 3, column 'heads': '2'/
    )
    expect(giry('run', typed, '--data', data, '--draws', data).stderr).toMatch(/would replace the data/)
  })

  it("samples with the library's own seed, and prints it", () => {
    const pair = model('pair.mjs', 'export default M.product(M.normal(0, 1), M.normal(0, 1))')
    const draws = M.sample(M.product(M.normal(0, 1), M.normal(0, 1)), { n: 5, seed: 7 })
    expect(json('run', pair, '--seed', '7', '--n', '5')).toEqual({
      method: 'sample',
      seed: 7,
      result: { kind: 'sampled', draws }
    })
    expect(giry('run', pair, '--method', 'sample').stdout).toMatch(/^Method: sample\nSeed: 1\n/)
  })

  it('infers a model with observations', () => {
    const code =
      'export default M.gen(function* () { const x = yield* M.normal(0, 1); yield* M.observe(M.normal(x, 1), 2); return { x } })'
    const { method, result } = json('run', model('observed.js', code), '--n', '300', '--warmup', '200')
    expect(method).toBe('nuts')
    // Five standard errors: a false alarm about once in a million seeds.
    expect(Math.abs(result.summary.x.mean - 1)).toBeLessThan(5 * result.summary.x.mcse)
  })

  it.skipIf(process.platform === 'win32')('stops at Ctrl-C in the middle of an exact run', async () => {
    const code =
      "import { writeSync } from 'node:fs'\nexport default M.map(() => { writeSync(1, 'busy'); for (;;); })(M.bernoulli(0.5))"
    const child = spawn(process.execPath, [MAIN, 'run', model('busy.ts', code)], {
      cwd,
      timeout: 60_000,
      killSignal: 'SIGKILL'
    })
    await once(child.stdout, 'data')
    child.kill('SIGINT')
    expect(await once(child, 'exit')).toEqual([null, 'SIGINT'])
  })
})

describe('bad input', () => {
  const huge = file('huge.csv', '')
  truncateSync(join(cwd, huge), 250_000_001)

  it.each([
    [1, "nearest is 'exponential'", ['pac', '--mu', 'exponental(1)', ...PROBLEM]],
    [1, 'the name of a distribution', ['pac', '--mu', 'process.exit(0)', ...PROBLEM]],
    [
      1,
      "nearest is 'height'",
      ['pac', '--data', file('h.csv', 'height\n1'), '--column', 'hight', ...PROBLEM]
    ],
    [1, 'Set --decimal', ['pac', '--data', file('a.csv', 'x\n1,234'), '--column', 'x', ...PROBLEM]],
    [1, 'limit of 250 MB', ['pac', '--data', huge, '--column', 'x', ...PROBLEM]],
    [1, 'epsilon is 2', ['pac', '--mu', 'dirac(1)', ...PROBLEM, '--epsilon', '2']],
    [1, "nearest is 'cause'", ['network', network, '--query', 'caus']],
    [1, "nearest is 'no'", ['network', network, '--query', 'cause', '--given', 'sign=No']],
    [1, 'evidence', ['network', network, '--query', 'sign', '--given', 'cause=>=1']],
    [1, 'no such file', ['run', 'absent.ts']],
    [1, 'no default export', ['run', model('none.ts', 'export const m = M.of(1)')]],
    [
      1,
      'throws.ts:2: no',
      ['run', model('throws.ts', "export default M.map(() => { throw new Error('no') })(M.of(1))")]
    ],
    [2, 'either --mu', ['pac', ...PROBLEM]],
    [2, 'must be a number', ['pac', '--mu', 'dirac(1)', ...PROBLEM, '--delta', '\x1b']],
    [2, 'NODE=STATE', ['network', network, '--query', 'cause', '--given', 'sign']],
    [2, 'enumerate', ['run', 'a.ts', '--method', 'guess']],
    [2, 'Did you mean pac', ['pca']]
  ])('exits with %i and one line that has %j, and keeps the old picture', (code, part, args) => {
    const { status, stdout, stderr } = giry(...args, '--plot', file('kept.svg', 'old'))
    expect([status, stdout]).toEqual([code, ''])
    expect(stderr).toContain(part)
    expect(stderr).toMatch(/^\P{Cc}+\n$/u)
    expect(readFileSync(join(cwd, 'kept.svg'), 'utf8')).toBe('old')
    expect(readdirSync(cwd).filter((name) => name.endsWith('.tmp'))).toEqual([])
  })
})

it('shows examples in its help', () => {
  const { status, stdout } = giry('--help')
  expect(status).toBe(0)
  for (const command of ['pac', 'run', 'network']) expect(stdout).toContain(`  giry ${command} `)
})

describe('giry run, with mass unexplored', () => {
  it('keeps tight bounds', () => {
    const shifted = model('shifted.mjs', 'export default M.map((k) => k + 1)(M.poisson(3))')
    expect(json('run', shifted).method).toBe('enumerate')
    expect(giry('run', shifted, '--method', 'law').stdout).toContain('50%: 4')
  })
})
