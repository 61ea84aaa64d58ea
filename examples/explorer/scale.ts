export type Range = readonly [from: number, to: number]
export type Point = readonly [x: number, y: number]

/** A step of 1, 2 or 5 times a power of ten that cuts `span` into at most `count` pieces. */
export const stepFor = (span: number, count: number): number => {
  const power = 10 ** Math.floor(Math.log10(span / count))
  return rounded(power * ([1, 2, 5].find((factor) => factor * power * count >= span) ?? 10))
}

/** Removes the dust that multiplying by a decimal step leaves. */
export const rounded = (x: number): number => Number(x.toPrecision(12))

/** The next round number at or above a positive `x`. */
export const roundUp = (x: number): number => rounded(Math.ceil(rounded(x / stepFor(x, 12))) * stepFor(x, 12))

export const ticks = ([from, to]: Range, count: number, leastStep = 0): number[] => {
  const step = Math.max(leastStep, stepFor(to - from, count))
  const first = Math.ceil(rounded(from / step))
  return Array.from({ length: count + 1 }, (_, i) => rounded((first + i) * step)).filter((x) => x <= to)
}

/** The linear map that takes one range to another. */
export const linear =
  ([a, b]: Range, [c, d]: Range) =>
  (x: number): number =>
    c + ((x - a) / (b - a)) * (d - c)

/** A number in at most four significant digits, unless it is whole. */
export const brief = (x: number): string => {
  if (x !== 0 && (x < 1e-4 || x >= 1e7)) return Number(x.toPrecision(4)).toExponential()
  return String(Number.isInteger(x) ? x : Number(x.toPrecision(4)))
}
