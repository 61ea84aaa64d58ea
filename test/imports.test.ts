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
  const [firstMove, endMove, targets]: number[][] = [[], [], []]
  for (const file of files) {
    firstMove.push(targets.length)
    endMove.push(
      targets.push(
        ...importsOf(file)
          .map((name) => files.indexOf(name))
          .filter((i) => i >= 0)
      )
    )
  }
  const { states, sizes } = componentsOf(
    { firstMove, endMove, targets },
    new Uint8Array(files.length).fill(1)
  )
  const circles = Array.from(sizes, (size, start) =>
    Array.from(states.subarray(start, start + size), (i) => files[i])
  )
  // The core and its nodes call each other, since a program's parts are programs.
  const folderOf = (file: string) => dirname(file).replace(join('core', 'nodes'), 'core')
  expect(circles.filter((members) => new Set(members.map(folderOf)).size > 1)).toEqual([])
})
