// The reference for compiled programs: a library of its own, which runs a source from its start on each path.

const REJECTED = Symbol('rejected')
const CUT = Symbol('cut')

/** The law of `exports.model`, or nothing if it has too many paths. `load` runs the source against a library. */
export const lawByPaths = (load, { maxPaths = 2500, least = 1e-4, grid = 60 } = {}) => {
  const scripts = [[]]
  let [script, asked, weight, prior] = [[], 0, 1, 1]
  const choose = (chances) => {
    if (asked === script.length) {
      for (let i = chances.length - 1; i > 0; i--) scripts.push([...script, i])
      script.push(0)
    }
    const chosen = script[asked++]
    weight *= chances[chosen]
    if ((prior *= chances[chosen]) < least && asked > 8) throw CUT
    return chosen
  }
  const below = (count) => choose(new Array(count).fill(1 / count))
  const measure = (run, mass?) => ({
    run,
    mass,
    *[Symbol.iterator]() {
      return yield this
    }
  })
  const library = {
    of: (value) => measure(() => value),
    bernoulli: (p) =>
      measure(
        () => choose([1 - p, p]) === 1,
        (x) => (x ? p : 1 - p)
      ),
    uniformInt: (lo, hi) => measure(() => lo + below(hi - lo + 1)),
    uniform: (lo, hi) => measure(() => lo + ((hi - lo) * (below(grid) + Math.SQRT1_2 - 0.2)) / grid),
    uniformFrom: (values) => ((kept) => measure(() => kept[below(kept.length)]))([...values]),
    shuffle: (values) =>
      ((kept) => measure(() => ((left) => kept.map(() => left.splice(below(left.length), 1)[0]))([...kept])))(
        [...values]
      ),
    replicate: (count, m) => measure(() => Array.from({ length: count }, () => m.run())),
    map: (f) => (m) => measure(() => f(m.run())),
    flatMap: (f) => (m) => measure(() => f(m.run()).run()),
    observe: (m, x) => measure(() => void (weight *= m.mass(x))),
    condition: (holds) =>
      measure(() => {
        if (!holds) throw REJECTED
      }),
    gen: (body) =>
      measure(() => {
        const running = body()
        let next = running.next()
        while (!next.done) next = running.next(next.value.run())
        return next.value
      })
  }
  const masses = new Map<string, number>()
  let [found, cut] = [0, 0]
  const { model } = load(library)
  for (let paths = 0; scripts.length > 0; paths++) {
    if (paths > maxPaths) return undefined
    ;[script, asked, weight, prior] = [scripts.pop(), 0, 1, 1]
    try {
      const key = JSON.stringify(model.run())
      masses.set(key, (masses.get(key) ?? 0) + weight)
      found += weight
    } catch (error) {
      if (error === CUT) cut += weight
      else if (error !== REJECTED) throw error
    }
  }
  return { masses, found, cut }
}
