import seedrandom from 'seedrandom'

/** Seeded choices, for writing a program from a seed. */
export const picker = (seed: number) => {
  const unit = seedrandom(`program ${seed}`)
  const int = (lo: number, hi: number) => lo + Math.floor(unit() * (hi - lo + 1))
  return {
    unit,
    int,
    oneOf: <A>(options: ReadonlyArray<A>) => options[int(0, options.length - 1)],
    list: <A>(length: number, make: (index: number) => A) => Array.from({ length }, (_, i) => make(i))
  }
}
