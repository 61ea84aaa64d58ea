/** The least whole number from 1 to `most` that passes, if every larger one does too. */
export const leastWhole = (
  passes: (count: number) => boolean,
  most: number,
  first: number = 1
): number | undefined => {
  let [failing, passing] = [0, first]
  while (!passes(passing)) {
    if (passing >= most) return undefined
    ;[failing, passing] = [passing, Math.min(most, 2 * passing)]
  }
  while (passing - failing > 1) {
    const middle = failing + Math.floor((passing - failing) / 2)
    if (passes(middle)) passing = middle
    else failing = middle
  }
  return passing
}
