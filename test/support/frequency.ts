/**
 * Whether `hits` of `n` independent trials fit probability `p`. By the Chernoff bound a true `p` is turned
 * down with probability under 1e-9.
 */
export const fits = (hits: number, n: number, p: number) => {
  const term = (a: number, b: number) => (a === 0 ? 0 : a * Math.log(a / b))
  return n * (term(hits / n, p) + term(1 - hits / n, 1 - p)) < Math.log(2e9)
}
