'use giry'
// The programs of the compiler suite that are timed against plain loops, or against themselves uncompiled.
import * as M from 'giry-ts'

const die = M.uniformInt(1, 6)

export const sampled = {
  dice: M.gen(function* () {
    let total = 0
    for (let i = 0; i < 20; i++) total += yield* die
    return total
  }),
  sprinkler: M.gen(function* () {
    const cloudy = yield* M.bernoulli(0.5)
    const rain = yield* M.bernoulli(cloudy ? 0.8 : 0.2)
    const on = yield* M.bernoulli(cloudy ? 0.1 : 0.5)
    const wet = yield* M.bernoulli(rain && on ? 0.99 : rain || on ? 0.9 : 0)
    return (yield* M.bernoulli(wet ? 0.7 : 0)) ? 1 : 0
  }),
  continuous: M.gen(function* () {
    const a = yield* M.normal(0, 1)
    const b = yield* M.normal(a, 1)
    const c = yield* M.exponential(1)
    const d = yield* M.uniform(0, 1)
    return yield* M.normal(b + c * d, 1)
  }),
  stump: M.gen(function* () {
    let threshold = 0
    for (let i = 0; i < 22; i++) {
      const x = yield* M.exponential(1)
      if (x <= 1) threshold = Math.max(threshold, x)
    }
    return threshold
  })
}

export const hiddenMarkov = (steps) =>
  M.gen(function* () {
    let state = true
    for (let t = 0; t < steps; t++) {
      state = yield* M.bernoulli(state ? 0.7 : 0.3)
      yield* M.observe(M.bernoulli(state ? 0.9 : 0.1), t % 3 !== 2)
    }
    return state
  })

/** A random walk that is seen at 0 each time. */
export const filter = (steps) =>
  M.gen(function* () {
    let place = 0
    for (let t = 0; t < steps; t++) {
      place = yield* M.normal(place, 1)
      yield* M.observe(M.normal(place, 1), 0)
    }
    return place
  })

/** The same, keeping its whole path. */
export const smoother = (steps) =>
  M.gen(function* () {
    const path = [0]
    for (let t = 0; t < steps; t++) {
      path.push(yield* M.normal(path[t], 1))
      yield* M.observe(M.normal(path[t + 1], 1), 0)
    }
    return path[steps]
  })

/** Code with no measure in it. */
export const numeric = {
  mandelbrot: () => {
    let inside = 0
    for (let y = -1; y < 1; y += 0.005)
      for (let x = -2; x < 0.5; x += 0.005) {
        let [re, im, turns] = [0, 0, 0]
        for (; turns < 50 && re * re + im * im < 4; turns++) {
          const next = re * re - im * im + x
          im = 2 * re * im + y
          re = next
        }
        if (turns === 50) inside++
      }
    return inside
  },
  closures: () => {
    let total = 0
    for (let round = 0; round < 20_000; round++) {
      const scaled = Array.from({ length: 10 }, (_, i) => i * round).map((x) => Math.sqrt(x + round))
      total += scaled.filter((x) => x > round / 100).reduce((sum, x) => sum + x, 0)
    }
    return total
  }
}
