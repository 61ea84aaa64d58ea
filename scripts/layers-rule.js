// An ESLint rule: imports, of types too, point only down a list of folders under src/.
// A row is a folder, or a list of folders that do not import each other. 'a/*' is such a list: the folders in a.
import { dirname, relative, resolve, sep } from 'node:path'

/** The row of the most specific folder that holds the file, and that folder. */
const placeOf = (file, rows) => {
  const parts = relative(resolve(import.meta.dirname, '../src'), file).split(sep)
  for (let length = parts.length - 1; length > 0; length--) {
    const folder = parts.slice(0, length).join('/')
    const siblings = [...parts.slice(0, length - 1), '*'].join('/')
    const row = rows.findIndex((folders) =>
      [folders].flat().some((name) => name === folder || name === siblings)
    )
    if (row >= 0) return { row, folder }
  }
  return undefined
}

export const layersRule = {
  meta: { schema: [{ type: 'array' }] },
  create: (context) => {
    const [rows] = context.options
    const from = placeOf(context.filename, rows)
    const check = ({ source }) => {
      if (!from || !source?.value?.startsWith('.')) return
      const to = placeOf(resolve(dirname(context.filename), source.value), rows)
      if (to && to.folder !== from.folder && to.row <= from.row)
        context.report({
          node: source,
          message: `${from.folder} may not import ${to.folder}: see the layers in eslint.config.js.`
        })
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check
    }
  }
}
