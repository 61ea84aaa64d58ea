// What every module starts with: the functions of the host, and then its own exp and log.
import { firstSlope, secondSlope, valueOf } from '../graph/ops.js'
import type { Call } from '../graph/routine.js'
import { decay, exp, log } from './elementary.js'
import { type Definition, F64, get, I32, type Parts, V128 } from './encoding.js'
import { Body, type Pool } from './lanes.js'
import type { Memory } from './platform.js'

/** The places of the signatures. A step takes the address of a batch, or the number of a call. */
export const Type = { step: 0, lanes: 1, scalar: 2 } as const
/** The places of the functions. */
export const Builtin = {
  value: 0,
  firstSlope: 1,
  secondSlope: 2,
  forward: 3,
  backward: 4,
  exp: 5,
  decay: 6,
  log: 7
} as const

export const TYPES: Parts['types'] = [
  { params: [I32], results: [] },
  { params: [V128], results: [V128] },
  { params: [I32, F64, F64, F64], results: [F64] }
]

export const IMPORTS: Parts['imports'] = [
  ['value', Type.scalar],
  ['firstSlope', Type.scalar],
  ['secondSlope', Type.scalar],
  ['forward', Type.step],
  ['backward', Type.step]
]

export const hostOf = (memory: Memory, calls: ReadonlyArray<Call>): object => ({
  memory,
  value: valueOf,
  firstSlope,
  secondSlope,
  forward: (index: number) => calls[index].forward(),
  backward: (index: number) => calls[index].backward()
})

export const builtins = (pool: Pool): Definition[] =>
  [exp, decay, log].map((write) => {
    const body = new Body(pool)
    return body.define(Type.lanes, write(body, get(0)))
  })
