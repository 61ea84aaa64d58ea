// Writes random source files that treat a continuous draw in every way that could tell a Real from a number.
import { SourceWriter } from './sources.js'

const PRELUDE = `
const double = (x) => x * 2
const clamp = (x, lo, hi) => Math.min(hi, Math.max(lo, x))
const dot = (xs, ys) => xs.reduce((sum, x, k) => sum + x * ys[k], 0)
const valueOf = (x) => x.value ?? x
const careful = (x) => { try { return x + 1 } catch { return 0 } }
function* nudge(o) { if (yield* M.bernoulli(0.5)) o.x -= 0.25; return o.x }
class Holder { constructor(items) { this.items = items } kind() { return typeof this.items[0] } }
`

export class ContinuousWriter extends SourceWriter {
  override source() {
    const first = this.declare('real', 'yield* M.uniform(0, 1)')
    const body = Array.from({ length: 1 + this.below(3) }, () => this.step())
    const model = `M.gen(function* () {\n${[first, ...body].join(';\n')};\nreturn RESULT\n})`
    const x = this.fresh()
    const event = () =>
      `(${x}) => ${this.inside([[x, 'real']], false, () => ((this.scope = this.scope.slice(-1)), this.test(2)))}`
    const whole =
      this.below(2) === 0
        ? model.replace('RESULT', this.test(2))
        : `pipe(${model.replace('RESULT', this.real(1))}, M.map(${event()}))`
    return `${PRELUDE}exports.model = ${whole}`
  }

  private step() {
    const [name, x] = [this.fresh(), this.variable('real')]
    return this.pick([
      () => this.declare('real', this.real(2)),
      () => `${x} ${this.pick(['+=', '*=', '-=', '||=', '&&='])} ${this.pick(['0.5', () => this.real(1)])}`,
      () => `${x}${this.pick(['++', '--'])}`,
      () => `if (${this.test(1)}) ${x} = ${this.real(1)}`,
      () => `for (let i = 0; i < 2; i++) if (yield* M.bernoulli(0.5)) ${x} = ${this.real(1)}`,
      () => `while (${x} > 0.6) ${x} /= 2`,
      () => `const ${name} = { x: ${x} }; yield* nudge(${name}); ${x} = ${name}.x`,
      () =>
        `const ${name} = [0.5, ${x}]; [${name}[0], ${name}[1]] = [${name}[1], ${name}[0]]; ${x} = ${name}[0]`,
      () => `[0.1, 0.2].forEach((d) => { ${x} += d })`,
      () =>
        `${x} = yield* pipe(M.uniformInt(0, 1), M.map((k) => k + ${this.inside([], false, () => this.real(1))}))`,
      () => `yield* M.condition(${this.test(1)} || (yield* M.bernoulli(0.5)))`,
      () =>
        `const ${name} = []; const h${name} = new Holder(${name}); ${name}.push(${x}); if (h${name}.kind() !== 'number') ${x} = 9`,
      () => `const ${name} = new Float64Array(1); ${name}[0] = ${x}; ${x} = ${name}[0]`
    ])
  }

  private real(size): string {
    if (size <= 0) return this.variable('real')
    const x = () => this.real(size - 1)
    return this.pick([
      () => `(${x()} ${this.pick(['+', '-', '*', '/'])} ${this.pick(['0.5', '2', '-0.75'])})`,
      () => `(0.5 - ${x()})`,
      () => `(${x()} ${this.pick(['+', '-', '*'])} ${x()})`,
      () => `(${this.pick(['-', '+'])}${x()})`,
      () => `((${x()}) ** 2)`,
      () =>
        `Math.${this.pick(['abs', 'exp', 'floor', 'ceil', 'round', 'trunc', 'sign', 'sin', 'atan'])}(${x()} * 2 - 1)`,
      () => `Math.${this.pick(['max', 'min'])}(...[${x()}, 0.5])`,
      () => `Math.max.apply(null, [-Infinity, ${x()}])`,
      () => `${this.pick(['double', 'valueOf', 'careful', 'Number'])}(${x()})`,
      () => `clamp(${x()}, 0.25, 0.75)`,
      () => `dot([${x()}, 1], [2, -0.5])`,
      () => `[${x()}, 0.5, 0.25].sort(${this.pick(['(a, b) => a - b', ''])})[1]`,
      () => `([${x()}, 0.5].filter((v) => Math.max(v - 0.4, 0)).at(0))`,
      () => `Array.from([${x()}], double).map(Math.abs)[0]`,
      () => `pipe(${x()}, flow(double, (v) => v - 0.5))`,
      () => `plain.apply((k) => k * ${x()}, 2)`,
      () => `new Map([['k', ${x()}]]).get('k')`,
      () => `(${x()} % 0.5)`,
      () => `(Math.max(${x()} - 0.5, 0) || 0.75)`,
      () => `(${this.test(size - 1)} ? ${x()} : 0.5)`
    ])
  }

  private test(size): string {
    const x = () => this.real(size)
    if (this.below(2) === 0)
      return `(${x()} ${this.pick(['<', '<=', '>', '>='])} ${this.pick(['0.3', '0.5', '0.8'])})`
    return this.pick([
      () => `(typeof ${x()} === 'number')`,
      () => `(plain.kind(${x()}) === 'number')`,
      () => `(plain.apply((o) => typeof o.x, { x: ${x()} }) === 'number')`,
      () => `(${x()} instanceof Object)`,
      () => `(!Math.max(${x()} - 0.5, 0))`,
      () => `(Math.min(${x()}, 0.5) ${this.pick(['===', '==', '!=='])} 0.5)`,
      () => `(${x()} + 1 === ${x()} + 1)`,
      () => `[${x()} * 2].includes(${x()} * 2)`,
      () => `new Set([${x()} * 2]).has(${x()} * 2)`,
      () => `Number.isFinite(${x()})`,
      () => `(${x()}.toFixed(0) === '1')`,
      () => `\`\${${x()}}\`.startsWith('0')`,
      () => `('' + ${x()}).startsWith('0')`,
      () => `JSON.stringify([${x()}]).startsWith('[0')`,
      () => `((${x()} * 2 | 0) === 1)`,
      () => `([false, true][Math.floor(${x()} * 2)] === true)`,
      () => `(Object.keys({ ...${x()} }).length === 0)`,
      () => `((v) => { switch (Math.min(v, 0.5)) { case 0.5: return true; default: return false } })(${x()})`
    ])
  }
}
