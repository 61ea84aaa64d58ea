import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import ts from 'typescript'
import { expect, it } from 'vitest'
import { componentsOf } from '../src/exact/solvers/chains/components.js'

const source = fileURLToPath(new URL('../src', import.meta.url))
const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.ts')
)

const importsOf = (file: string) =>
  ts
    .preProcessFile(readFileSync(join(source, file), 'utf8'))
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => join(dirname(file), fileName.replace(/\.js$/, '.ts')))

it('no circle of imports, of types either, spans two folders', () => {
  // Number 0 imports every file, so that the search reaches them all.
  const numberOf = (file: string) => files.indexOf(file) + 1
  const circles = componentsOf([
    files.map(numberOf),
    ...files.map((file) => importsOf(file).map(numberOf).filter(Boolean))
  ])
    .filter((members) => members.length > 1)
    .map((members) => members.map((number) => files[number - 1]))
  // The core and its nodes call each other, since a program's parts are programs.
  const folderOf = (file: string) => dirname(file).replace(join('core', 'nodes'), 'core')
  expect(circles.filter((members) => new Set(members.map(folderOf)).size > 1)).toEqual([])
})
