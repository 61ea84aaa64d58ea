import type { Rng } from '../../numeric/random.js'

const LAYERS = 256
const TAIL_START = 3.654152885361009
const LAYER_AREA = 0.004928673233974655

const bell = (x: number): number => Math.exp(-0.5 * x * x)

/** The right edges of layers of equal area under the bell, from the base up. */
const layerEdges = (): Float64Array => {
  const edges = new Float64Array(LAYERS + 1)
  edges[0] = LAYER_AREA / bell(TAIL_START)
  edges[1] = TAIL_START
  for (let i = 2; i < LAYERS; i++)
    edges[i] = Math.sqrt(-2 * Math.log(LAYER_AREA / edges[i - 1] + bell(edges[i - 1])))
  return edges
}

const EDGES: Float64Array = /* @__PURE__ */ layerEdges()

/** A standard normal given that it is above `start`, which is positive: Marsaglia's method. */
const drawTail = (rng: Rng, start: number): number => {
  for (;;) {
    const excess = -Math.log(rng.unit()) / start
    if (-2 * Math.log(rng.unit()) > excess * excess) return start + excess
  }
}

const isUnderBell = (rng: Rng, layer: number, x: number): boolean => {
  const floor = bell(EDGES[layer])
  return floor + rng.unit() * (bell(EDGES[layer + 1]) - floor) < bell(x)
}

/** A standard normal, by the ziggurat. One uniform gives the layer and, from its other bits, the point. */
export const drawNormal = (rng: Rng): number => {
  for (;;) {
    const scaled = rng.unit() * LAYERS
    const layer = scaled | 0
    const x = (2 * (scaled - layer) - 1) * EDGES[layer]
    if (Math.abs(x) < EDGES[layer + 1]) return x
    if (layer === 0) return Math.sign(x) * drawTail(rng, TAIL_START)
    if (isUnderBell(rng, layer, x)) return x
  }
}
