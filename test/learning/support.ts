import fc from 'fast-check'
import * as M from 'giry-ts'

/** Every sequence of `length` weighted items, with its probability as a fraction. */
export const sequences = (items, length) => {
  const total = items.reduce((sum, [, weight]) => sum + weight, 0)
  let all = [[[], M.ratio(1)]]
  for (let i = 0; i < length; i++)
    all = all.flatMap(([before, p]) =>
      items.map(([item, w]) => [[...before, item], p.mul(M.ratio(w, total))])
    )
  return all
}

export const sumOf = (fractions) => fractions.reduce((a, b) => a.add(b), M.ratio(0))

/** A class on the points 0 to `points` − 1, as one row of labels for each member. */
export const tables = (points, most) =>
  fc.array(fc.array(fc.boolean(), { minLength: points, maxLength: points }), {
    minLength: 1,
    maxLength: most,
    size: 'max'
  })

export const hypothesesOf = (table) => table.map((row) => (x) => row[x])

export const upTo = (count) => [...Array(count).keys()]
