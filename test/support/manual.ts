import { execSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

export const read = (file: string) => readFileSync(join(root, file), 'utf8')

const filesIn = (folder: string, extension: string) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name))
    .sort()

export const pages = ['README.md', ...filesIn('docs', '.md'), ...filesIn('examples', '.md')].filter((page) =>
  existsSync(join(root, page))
)

/** The pages, pictures and examples that npm would ship. It packs a copy without scripts, since packing rebuilds `dist`. */
export const shippedFiles = (): string[] => {
  const copy = mkdtempSync(join(tmpdir(), 'giry-pack-'))
  try {
    for (const name of ['README.md', 'LICENSE', 'docs', 'examples'])
      cpSync(join(root, name), join(copy, name), { recursive: true })
    writeFileSync(
      join(copy, 'package.json'),
      JSON.stringify({ ...JSON.parse(read('package.json')), scripts: {} })
    )
    const listing = execSync('npm pack --dry-run --json', { cwd: copy, encoding: 'utf8', timeout: 60_000 })
    const [{ files }]: [{ files: { path: string }[] }] = JSON.parse(listing)
    return files.map(({ path }) => join(path))
  } finally {
    rmSync(copy, { recursive: true, force: true })
  }
}

const FENCE = /^( *)```(\w*).*\n([^]*?)^\1```$/gm

const lineAt = (text: string, index: number) => text.slice(0, index).split('\n').length

/** The TypeScript blocks of a page, each with the text block that directly follows it, if one does. */
export const programsOf = (markdown: string) => {
  const blocks = [...markdown.matchAll(FENCE)].map(
    ({ 0: whole, 1: indent, 2: language, 3: body, index }) => ({
      language,
      body: body.replace(new RegExp(`^${indent}`, 'gm'), ''),
      start: index,
      end: index + whole.length
    })
  )
  return blocks.flatMap(({ language, body, start, end }, i) => {
    if (language !== 'ts' && language !== 'typescript') return []
    const next = blocks[i + 1]
    const isOutput = next?.language === 'text' && markdown.slice(end, next.start).trim() === ''
    return [{ line: lineAt(markdown, start), code: body, output: isOutput ? next.body : undefined }]
  })
}

const proseOf = (markdown: string) => markdown.replace(FENCE, '')

/** Where the relative links and images of a page point. */
export const linksOf = (markdown: string) =>
  [
    ...proseOf(markdown)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\(([^)\s]+)\)|\b(?:src|href)="([^"]+)"/g)
  ]
    .map(([, link, attribute]) => link ?? attribute)
    .filter((link) => !/^[a-z]+:/.test(link))

/** The anchors that GitHub gives to the headings of a page. */
export const anchorsOf = (markdown: string) =>
  [...proseOf(markdown).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-')
  )

/** Every `@example` in the source. One runs to the next tag, or to the end of its comment. */
export const commentExamples = () =>
  filesIn('src', '.ts').flatMap((file) => {
    const source = read(file)
    return [...source.matchAll(/@example\b([^]*?)(?=^\s*\* @|\*\/)/gm)].map(({ 1: body, index }) => ({
      file,
      line: lineAt(source, index),
      code: body.replace(/^ *\* ?/gm, '').replace(/^```.*$/gm, '')
    }))
  })
