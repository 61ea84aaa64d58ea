import type { Kinds } from './kinds.js'
import type { Layer } from './layer.js'
import type { Pool } from './pool.js'
import type { Sweep } from './sweep.js'

/** Draws the elements one after another. A deck must be one group, and its row also holds how many of each kind have been dealt. */
export const sweepByPosition = <T>(sweep: Sweep<T>, pool: Pool, { kinds, values }: Kinds): Layer<T> => {
  const { ways, automata } = sweep
  const folds = automata.length
  const copies = pool.kind === 'deck' ? kinds.map(({ weights }) => weights[0].toNumber()) : undefined
  const weights = kinds.map((kind) => kind.weights.map(ways.of))
  const moves = automata.map((automaton, fold) => {
    const later = new Int32Array(values[fold].length).fill(1)
    return values[fold].map((_, place) => automaton.move({ place, later }))
  })
  const next = new Int32Array(folds + (copies?.length ?? 0))
  let layer = sweep.layer(next.length)
  layer.add(next, ways.one)
  for (let position = 0; position < pool.length; position++) {
    const group = pool.groups?.[position] ?? 0
    const possible = [...kinds.keys()].filter((kind) => !ways.isZero(weights[kind][group]))
    const to = sweep.layer(next.length)
    layer = sweep.each(layer, to, (row, weight) => {
      for (const kind of possible) {
        const left = copies ? copies[kind] - row[folds + kind] : 1
        if (left === 0) continue
        if (copies) {
          next.set(row)
          next[folds + kind]++
        }
        for (let i = 0; i < folds; i++) next[i] = moves[i][kinds[kind].places[i]].next(row[i], 1)
        to.add(next, copies ? ways.scaled(weight, left, 1) : ways.times(weight, weights[kind][group]))
      }
      return possible.length
    })
  }
  return layer
}
