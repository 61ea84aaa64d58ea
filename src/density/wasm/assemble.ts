import type { Sum } from '../graph/graph.js'
import { Call } from '../graph/routine.js'
import { type Batch, batchesOf, type Kernel } from './batches.js'
import * as W from './encoding.js'
import { fragmentsOf } from './fragments.js'
import { Builtin, builtins, hostOf, IMPORTS, Type, TYPES } from './host.js'
import { functionsOf, TOTAL } from './kernel.js'
import { Pool } from './lanes.js'
import { Layout } from './layout.js'
import type { Platform } from './platform.js'

/** The nodes of a tree; and of all the shapes together, past which each node becomes a fragment of its own. */
const LARGEST_TREE = 120
const LARGEST_CODE = 6000
const PAGE = 65_536
const MAX_BYTES = 2 ** 31 - PAGE
/** The doubles before the coordinates, which hold the total. */
const RESERVED = 2

/** A compiled sum. `run` reads the coordinates, and leaves the rest. */
export interface Assembly {
  readonly run: () => void
  readonly coordinates: Float64Array
  readonly gradient: Float64Array
  /** Two parts of the sum of the terms. */
  readonly total: Float64Array
}

/** A batch, or the node of a call. */
type Step = Batch | number

/** The steps in an order in which they can run. */
const scheduleOf = (sum: Sum): Step[] => {
  let fragments = fragmentsOf(sum, LARGEST_TREE)
  if (fragments.codeSize > LARGEST_CODE) fragments = fragmentsOf(sum, 0)
  const { levels, calls } = fragments
  const levelOf = (step: Step): number =>
    typeof step === 'number' ? levels[step] : Math.min(step.level, 2 ** 31)
  return [...batchesOf(fragments), ...calls].sort((a, b) => levelOf(a) - levelOf(b))
}

/** The place among the doubles of each stored node. The results of a step lie side by side. */
const placesOf = ({ graph }: Sum, steps: ReadonlyArray<Step>): { places: Int32Array; count: number } => {
  const places = new Int32Array(graph.size)
  let count = RESERVED
  const take = (length: number, nodeAt: (index: number) => number): void => {
    for (let i = 0; i < length; i++) places[nodeAt(i)] = count++
    count += count & 1
  }
  take(graph.dimension, (i) => i)
  for (const step of steps)
    if (typeof step === 'number') take(graph.routines[graph.constants[step]].results, (i) => step + i)
    else if (!step.kernel.isTerm) take(step.rows.length, (i) => step.shape.roots[step.rows[i]])
  return { places, count }
}

/** Runs a list of steps in memory, each a function's number and its argument. */
const driver = (adjoints: number, list: number, end: number): W.Definition => {
  const next = W.get(0)
  const step = [W.callIndirect(Type.step, W.loadInteger(next, 0), W.loadInteger(next, 4)), W.advance(0, 8)]
  const steps =
    list === end ? [] : [W.set(0, W.integer(list)), W.repeat(step, W.differ(next, W.integer(end)))]
  return { type: Type.step, locals: [], body: [W.clear(adjoints, adjoints), steps] }
}

/**
 * Compiles a sum. Memory holds the values, their adjoints, the batches, the list of steps, and the constants. It
 * throws where WebAssembly is forbidden, or memory is short.
 */
export const assemble = (sum: Sum, wasm: Platform): Assembly => {
  const { graph } = sum
  const steps = scheduleOf(sum)
  const { places, count } = placesOf(sum, steps)
  const layouts = new Map<Kernel, Layout>()
  const layoutOf = ({ kernel }: Batch): Layout => {
    if (!layouts.has(kernel)) layouts.set(kernel, new Layout(kernel))
    return layouts.get(kernel) as Layout
  }
  let list = 16 * count
  const starts = steps.map((step) => {
    const start = list
    if (typeof step !== 'number') list += layoutOf(step).sizeOf(step)
    return start
  })
  const pool = new Pool(list + 16 * steps.length)
  if (pool.address > MAX_BYTES) throw new RangeError('The compiled density does not fit in memory.')

  const functions = builtins(pool)
  const numbers = new Map<Kernel, number>()
  for (const [kernel, layout] of layouts) {
    numbers.set(kernel, IMPORTS.length + functions.length)
    functions.push(...functionsOf(layout, { pool, adjoints: 8 * count }))
  }

  const memory = new wasm.Memory({ initial: Math.ceil((pool.address + 16 * pool.items.length) / PAGE) })
  const view = new DataView(memory.buffer)
  const [values, adjoints] = [0, 8 * count].map((offset) => new Float64Array(memory.buffer, offset, count))
  const calls: Call[] = []
  const [forward, backward]: Array<Array<readonly [number, number]>> = [[], []]
  steps.forEach((step, i) => {
    if (typeof step === 'number') {
      const inputs = graph.operands
        .slice(graph.starts[step], graph.starts[step + 1])
        .map((node) => places[node])
      const index =
        calls.push(new Call(graph.routines[graph.constants[step]], inputs, places[step], values, adjoints)) -
        1
      forward.push([Builtin.forward, index])
      backward.push([Builtin.backward, index])
      return
    }
    const number = numbers.get(step.kernel) as number
    layoutOf(step).write(step, view, starts[i], (node) => 8 * places[node])
    forward.push([number, starts[i]])
    if (!step.kernel.isTerm) backward.push([number + 1, starts[i]])
  })
  const order = forward.concat(backward.reverse())
  order.forEach(([number, argument], i) => {
    view.setInt32(list + 8 * i, number, true)
    view.setInt32(list + 8 * i + 4, argument, true)
  })
  pool.items.forEach((item, i) => {
    for (const place of [pool.address + 16 * i, pool.address + 16 * i + 8])
      if (typeof item === 'number') view.setFloat64(place, item, true)
      else view.setBigUint64(place, item, true)
  })

  functions.push(driver(8 * count, list, list + 8 * order.length))
  const module = new wasm.Module(W.encodeModule({ types: TYPES, imports: IMPORTS, functions }))
  return {
    run: new wasm.Instance(module, { host: hostOf(memory, calls) }).exports.run as () => void,
    coordinates: values.subarray(RESERVED, RESERVED + graph.dimension),
    gradient: adjoints.subarray(RESERVED, RESERVED + graph.dimension),
    total: values.subarray(TOTAL, TOTAL + RESERVED)
  }
}
