import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { read, root } from './support/manual.js'

const scratch = mkdtempSync(join(tmpdir(), 'giry-api-'))
afterAll(() => rmSync(scratch, { recursive: true, force: true }))

/** Runs `npm run docs:api` with some options replaced, and reads back the model behind the pages. */
const typedoc = (name, ...options) => {
  const [pages, json] = [join(scratch, name), join(scratch, `${name}.json`)]
  const args = ['node_modules/typedoc/bin/typedoc', '--out', pages, '--json', json, ...options]
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' })
  const model = existsSync(json) ? JSON.parse(readFileSync(json, 'utf8')) : undefined
  return { status, log: stdout + stderr, pages, model }
}

/** The names of the declarations whose types contain `any`. */
const withAny = (node, path = []) => {
  if (typeof node !== 'object' || node === null) return []
  if (node.type === 'intrinsic' && node.name === 'any') return [path.join('.')]
  return Object.values(node).flatMap((child) => withAny(child, node.variant ? [...path, node.name] : path))
}

describe('the API pages', () => {
  let built
  beforeAll(() => {
    built = typedoc('api')
  })

  it('build, with every export and member documented and every type that they mention exported', () => {
    expect(built.status, built.log).toBe(0)
    expect(existsSync(join(built.pages, 'index.html'))).toBe(true)
  })

  it('cover every subpath', () => {
    const subpaths = Object.entries(JSON.parse(read('package.json')).exports)
      .filter(([subpath]) => !subpath.endsWith('.json'))
      .map(([subpath]) => subpath.replace('.', 'giry-ts'))
    expect(built.model.children.map(({ name }) => name).sort()).toEqual(subpaths.sort())
  })

  it('show no `any`', () => {
    expect(built.model).toBeDefined()
    expect(withAny(built.model)).toEqual([])
  })
})

describe('a careless module', () => {
  const [source, project] = ['careless.ts', 'tsconfig.json'].map((name) => join(scratch, name))
  const options = ['--entryPoints', source, '--tsconfig', project, '--name', 'careless']

  beforeAll(() => {
    writeFileSync(join(scratch, 'package.json'), JSON.stringify({ name: 'careless' }))
    writeFileSync(project, JSON.stringify({ compilerOptions: { lib: ['ES5'], types: [] } }))
    const lines = [
      'interface Hidden { x: number }',
      'export const bare = (hidden: Hidden) => hidden.x',
      '/** Documented. */ export interface Shown { member: any[] }'
    ]
    writeFileSync(source, lines.join('\n'))
  })

  it('fails validation', () => {
    const { status, log } = typedoc('strict', ...options)
    expect(status).not.toBe(0)
    for (const fault of [/bare.*not have any doc/, /member.*not have any doc/, /Hidden.*not included/])
      expect(log).toMatch(fault)
  })

  it('has its `any` found', () => {
    const { model } = typedoc('lenient', ...options, '--treatWarningsAsErrors', 'false')
    expect(withAny(model)).toEqual(['careless.Shown.member'])
  })
})
