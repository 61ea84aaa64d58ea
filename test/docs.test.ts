// The manual's programs run as a reader would run them: in a project of their own, on the built package.
import { execFile } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { transformSync } from 'esbuild'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import {
  anchorsOf,
  commentExamples,
  linksOf,
  pages,
  programsOf,
  read,
  root,
  shippedFiles
} from './support/manual.js'
import { typeErrors } from './support/typecheck.js'

const LIBRARIES = ['fp-ts', 'io-ts', 'fast-check', '@types']
const PRELUDE = `import assert from 'node:assert/strict'; import { pipe } from 'fp-ts/lib/function.js'; import * as M from 'giry-ts';`

/** Each file is named after its origin and padded, so that errors give the line in that origin. */
const placed = (file, line, prelude, code) => ({
  title: `${file}:${line}`,
  name: `${file.replace(/\W/g, '-')}-${line}`,
  source: `${prelude}${'\n'.repeat(line - 1)}${code}\nexport {}\n`
})

const programs = pages.flatMap((page) =>
  programsOf(read(page)).map(({ line, code, output }) => ({ ...placed(page, line + 1, '', code), output }))
)
const examples = commentExamples().map(({ file, line, code }) => placed(file, line, PRELUDE, code))

let project

beforeAll(() => {
  project = realpathSync(mkdtempSync(join(tmpdir(), 'giry-docs-')))
  const write = (name, text) => writeFileSync(join(project, name), text)
  const link = (from, name) => symlinkSync(join(root, from), join(project, name), 'junction')
  mkdirSync(join(project, 'node_modules'))
  link('.', 'node_modules/giry-ts')
  for (const name of LIBRARIES) link(`node_modules/${name}`, `node_modules/${name}`)
  write('package.json', JSON.stringify({ type: 'module' }))
  const { compilerOptions } = JSON.parse(read('test/types/tsconfig.json'))
  write('tsconfig.json', JSON.stringify({ compilerOptions, include: ['*.ts'] }))
  for (const { name, source } of [...programs, ...examples]) write(`${name}.ts`, source)
})

afterAll(() => rmSync(project, { recursive: true, force: true }))

describe('the code of the manual', () => {
  it('is found', () => {
    expect(programs.filter(({ output }) => output).length).toBeGreaterThan(4)
    expect(examples.length).toBeGreaterThan(20)
  })

  it('type-checks under strict', () => expect(typeErrors(project)).toBe(''))

  it.for(programs.map((program) => [program.title, program]))('%s runs', async ([, program]) => {
    const file = join(project, `${program.name}.js`)
    writeFileSync(file, transformSync(program.source, { loader: 'ts', target: 'node20' }).code)
    const compiling = program.source.includes('use giry') ? ['--import', 'giry-ts/register'] : []
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--max-old-space-size=2048', ...compiling, file],
      {
        cwd: project,
        env: { ...process.env, FORCE_COLOR: '0' },
        timeout: 60_000
      }
    )
    const trimmed = (text) => text.replace(/ +$/gm, '').trimEnd()
    if (program.output !== undefined) expect(trimmed(stdout)).toBe(trimmed(program.output))
  })

  it.for(examples.map(({ title, name }) => [title, name]))('the example at %s holds', async ([, name]) => {
    await import(pathToFileURL(join(project, `${name}.ts`)).href)
  })
})

const shipped = shippedFiles()

describe.for(pages)('%s', (page) => {
  const markdown = read(page)
  const named = (pattern) => [...markdown.matchAll(pattern)].map(([, name]) => name)

  it('links to files and headings that the installed package has', () => {
    const resolves = (link) => {
      const [path, anchor] = link.split('#')
      const file = path ? join(dirname(page), path) : page
      if (!shipped.some((name) => name === file || name.startsWith(file + sep))) return false
      return !anchor || !file.endsWith('.md') || anchorsOf(read(file)).includes(anchor)
    }
    expect(linksOf(markdown).filter((link) => !resolves(link))).toEqual([])
  })

  it('names scripts and examples that exist', () => {
    const { scripts } = JSON.parse(read('package.json'))
    expect(named(/npm run ([a-z](?:[\w:-]*\w)?)/g).filter((name) => !(name in scripts))).toEqual([])
    // NAME and the like stand for any example.
    const paths = named(/\b(examples\/[\w./-]*\w)/g).filter((path) => !/\/[A-Z]+\b/.test(path))
    const exists = (path) => existsSync(join(root, path)) || existsSync(join(root, 'test', path))
    expect(paths.filter((path) => !exists(path))).toEqual([])
  })
})

describe('reading a page', () => {
  const fenced = (language, body) => `\`\`\`${language}\n${body}\n\`\`\`\n`

  it('takes a text block as output only directly after a program', () => {
    const page = [fenced('ts', 'a'), fenced('text', 'b'), fenced('ts', 'c'), 'Then:\n', fenced('text', 'd')]
    expect(programsOf(page.join('\n'))).toEqual([
      { line: 1, code: 'a\n', output: 'b\n' },
      { line: 9, code: 'c\n', output: undefined }
    ])
  })

  it('finds relative links outside code', () => {
    const page = '[a](b.md#c) ![d](e.png) [f](https://example.org) `g[0](h)`\n' + fenced('ts', 'i[0](j)')
    expect(linksOf(page)).toEqual(['b.md#c', 'e.png'])
  })
})
