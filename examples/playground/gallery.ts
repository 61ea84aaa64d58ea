const files = import.meta.glob<string>('../*.ts', { query: '?raw', import: 'default', eager: true })

/** The text of each program in examples/, by the name of its file. */
export const gallery: ReadonlyMap<string, string> = new Map(
  Object.entries(files).map(([path, text]) => [path.slice('../'.length, -'.ts'.length), text])
)

export const STARTER = `// The best two of three dice, given that one of them is a six.
'use giry'
import * as M from 'giry-ts'

const die = M.uniformInt(1, 6)

// The page shows the default export.
export default M.gen(function* () {
  const rolls = [yield* die, yield* die, yield* die]
  yield* M.condition(rolls.includes(6))
  return rolls[0] + rolls[1] + rolls[2] - Math.min(...rolls)
})
`
