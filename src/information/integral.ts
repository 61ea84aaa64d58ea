import { around, type Bounds, sum, total } from './answers.js'
import type { Density } from './density.js'
import { type Cell, cellsIn, type Mesh } from './mesh.js'
import { type Integrand, type Panel, panelOf, refined } from './quadrature.js'

/** Errors below this share of the whole integral are not worth a split. */
const NEGLIGIBLE = 1e-14
/** A ring's integral is used to judge the tail only if it is this many times its noise. */
const CLEAR = 1000

const added = (panels: ReadonlyArray<Panel>): Panel => ({
  value: sum(panels.map(({ value }) => value)),
  error: sum(panels.map(({ error }) => error)),
  noise: sum(panels.map(({ noise }) => noise))
})

const boundsOf = ({ value, error, noise }: Panel): Bounds => around(value, error + noise)

/** The integral over a whole tail. Where its rings have not died out, the rest is taken to be a geometric series. */
const overTail = (rings: ReadonlyArray<Panel>): Bounds => {
  const last = rings.findLastIndex(({ value, noise }) => Math.abs(value) > CLEAR * noise)
  if (last < 2 || rings.some(({ noise }) => noise === Infinity)) return boundsOf(added(rings))
  const [older, old, newest] = rings.slice(last - 2, last + 1).map(({ value }) => Math.abs(value))
  const [ratio, ratioBefore] = [newest / old, old / older]
  const next = rings.at(last + 1)
  const hasDiedOut = next && Math.abs(next.value) + next.noise < 0.1 * Math.min(1, ratio) * newest
  if (hasDiedOut || newest < 1e-200) return boundsOf(added(rings))
  const known = boundsOf(added(rings.slice(0, last + 1)))
  const doubt = (2 * (rings[last].noise + rings[last].error)) / newest
  if (ratio * (1 + doubt) >= 1) {
    // Rings that do not shrink show divergence. Sinking into the noise before that is clear shows nothing.
    const diverges = ratio >= 1 - doubt && ratioBefore >= 1 - doubt && ratioBefore < Infinity
    return { ...known, value: diverges ? Infinity : known.value, upper: Infinity }
  }
  const restFor = (r: number): number => (r < 1 ? (newest * r) / (1 - r) : Infinity)
  const drift = Math.min(ratio, Math.abs(ratio - ratioBefore)) / (1 - ratio)
  const error = restFor(ratio * (1 + doubt) + 2 * drift) - restFor(ratio)
  const rest = around(Math.sign(rings[last].value) * restFor(ratio), error)
  return total([known, rings[last].value > 0 ? { ...rest, lower: Math.max(0, rest.lower) } : rest])
}

/** The integral of `f` over the line. `inSliver` gives it where the nodes cannot. */
export const integral = (mesh: Mesh, f: Integrand, inSliver?: (cell: Cell) => Panel): Bounds => {
  const firsts = new Map(
    cellsIn(mesh).map((cell) => [cell, cell.isSliver && inSliver ? inSliver(cell) : panelOf(f, cell)])
  )
  const size = sum([...firsts.values()].map(({ value }) => Math.abs(value)))
  const over = (cells: ReadonlyArray<Cell>): Panel =>
    added(
      cells.map((cell) => {
        const first = firsts.get(cell) as Panel
        return cell.isSliver ? first : refined(f, cell, first, NEGLIGIBLE * size)
      })
    )
  return total([
    boundsOf(over(mesh.core)),
    ...mesh.tails.map((rings) => overTail(rings.map(({ cells }) => over(cells))))
  ])
}

/**
 * The mass of a sliver, and about how many nats the log density inside it can be from its mean.
 * At a pole like x^(a − 1) that is 1 / a.
 */
export const sliverOf = (
  density: Density | undefined,
  { lo, hi }: Cell
): { readonly mass: number; readonly spread: number } => {
  if (!density) return { mass: 0, spread: 0 }
  const { mass } = density.between(lo, hi)
  const even = (hi - lo) * Math.exp(density.logAt(lo / 2 + hi / 2))
  return { mass, spread: mass > 0 ? 4 * Math.min(250, Math.max(1, mass / even)) : 0 }
}
