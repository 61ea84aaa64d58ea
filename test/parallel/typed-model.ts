import * as M from '../../dist/index.js'

export const seven: M.Measure<number> = M.of(7)
