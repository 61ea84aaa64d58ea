// What the Vega-Lite charts share.
export const [BLUE, ORANGE, GREY] = ['#2f6db5', '#d9731a', '#6b7280']
export const PALETTE = [BLUE, ORANGE, GREY, '#2e9468', '#b0479a', '#c9a400', '#3aa7c4', '#8c564b']

/** Vega mistakes a title such as 'constructor' for a part of its own machinery. */
export const asTitle = (text: string): string => (text in Object.prototype ? `${text} ` : text)

/** Vega's own format writes very large and very small numbers out in full. */
export const formatFor = ([lo, hi]: readonly [number, number]): object => {
  const size = Math.max(Math.abs(lo), Math.abs(hi))
  return size >= 1e9 || size < 1e-4 ? { format: '~e' } : {}
}

/** Different things can read alike, and must not share a row. */
export const distinctLabels = (labels: ReadonlyArray<string>): string[] => {
  const seen = new Map<string, number>()
  return labels.map((label) => {
    const count = (seen.get(label) ?? 0) + 1
    seen.set(label, count)
    return count > 1 ? `${label} (${count})` : label
  })
}
