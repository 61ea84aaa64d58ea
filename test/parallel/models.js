import * as M from '../../dist/index.js'

export default M.tap((x) => M.observe(M.normal(x, 1), 2.5))(M.normal(0, 2))
export const die = (sides) => M.uniformInt(1, sides)
export const rich = M.map((v) => ({ v, share: new Map([['a', M.ratio(1, 3)]]) }))(M.vec.iid(2, M.of(4)))
export const closure = M.of(() => 1)
export const three = 3
export const throws = M.map(() => JSON.parse('{'))(M.of(0))
export const exits = M.map(() => process.exit(3))(M.of(0))
export const hangs = M.map(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0))(M.of(0))
export const echo = ({ p, inside: [map], set, v, self, pattern }) =>
  M.of([
    String(p.add(1)),
    map.get('p') === p,
    M.sets.has(set, 0.5),
    M.vec.sum(v),
    self.p === p,
    pattern.test('a')
  ])
