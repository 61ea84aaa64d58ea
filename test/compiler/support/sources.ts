// Writes random source files: loops, early exits, mutation, aliases, closures, helpers and uncompiled callees.
import seedrandom from 'seedrandom'

/** A module that is never compiled. It has objects of its own, and state that a model resets. */
export const plainModule = () => {
  const cards = [
    { a: 0, b: 1 },
    { a: 0, b: 1 },
    { a: 2, b: 0 }
  ]
  let hidden = 0
  class Tally {
    #count = 0
    add(n) {
      this.#count = (this.#count + n) % 3
    }
    get count() {
      return this.#count
    }
  }
  return {
    Tally,
    card: (n) => cards[Math.abs(n) % 3],
    pair: (a, b) => ({ a, b }),
    bump: (o) => (o.a = (o.a + 1) % 3),
    apply: (f, x) => f(x),
    kind: (x) => typeof x,
    reset: () => (hidden = 0),
    tick: (n) => (hidden = (hidden + n) % 3),
    *twice(m) {
      return (yield* m) + (yield* m)
    }
  }
}

const PRELUDE = `
const coin = M.bernoulli(0.5)
const people = [{ a: 1, b: 1 }, { a: 2, b: 0 }]
let scratch = 0
const board = { a: 0 }
const wrap = (n) => ((n % 3) + 3) % 3
function* hit(target, by = 1) { if (yield* coin) target.a = wrap(target.a + by); return target.b }
const poke = (target) => M.gen(function* () { target.b = wrap(target.b + (yield* M.uniformInt(0, 1))); return target.a })
const depth = (n) => M.gen(function* () { return n <= 0 ? 0 : (yield* coin) ? 1 + (yield* depth(n - 1)) : yield* depth(n - 2) })
function* count(n) { if (n <= 0) return 0; return Number(yield* coin) + (yield* count(n - 1)) }
function* repeat(times, f) { let all = 0; for (let i = 0; i < times; i++) if (yield* coin) all += f(i); return all }
const counter = () => { let n = 0; return () => (n = wrap(n + 1)) }
const adder = (k) => (x) => wrap(x + k)
`

type Kind = 'int' | 'const' | 'list' | 'record' | 'set' | 'map' | 'function' | 'measure' | 'real'

export class SourceWriter {
  protected readonly random: () => number
  protected scope: Array<{ name: string; kind: Kind }> = []
  protected drawsLeft: number
  /** Whether `yield*` may be written here. */
  protected mayDraw = true
  private labels: string[] = []
  private names = 0
  /** Rarer constructs cannot be followed, and would hide the rest if every source had one. */
  private readonly oddness: number

  constructor(seed) {
    this.random = seedrandom(`source ${seed}`)
    this.drawsLeft = 2 + this.below(4)
    this.oddness = this.below(3) === 0 ? 0.15 : 0
  }

  source() {
    const body = [
      this.declare('int', '0'),
      this.declare('list', '[0, 1]'),
      this.declare('record', '{ a: 1, b: 2 }')
    ]
    const shape = this.below(5)
    if (shape === 0) body.push('let total = 0')
    for (let i = 2 + this.below(5); i > 0; i--)
      body.push(this.statement(2), shape === 0 ? `total += ${this.int(1)}` : '')
    const text = body.join(';\n').replaceAll('return RESULT', shape === 0 ? 'return total' : 'return -1')
    const result = shape === 0 ? 'total' : shape === 1 ? this.int(2) : `[${this.shown()}]`
    return `${PRELUDE}exports.model = M.gen(function* () {\nscratch = 0; board.a = 0; plain.reset();\n`
      .replace('scratch = 0; board', text.includes('scratch') ? '$&' : 'board')
      .replace('board.a = 0; ', text.includes('board') ? '$&' : '')
      .replace('plain.reset();', text.includes('plain.tick') ? '$&' : '')
      .concat(`${text};\nreturn ${result}\n})`)
  }

  protected below(count) {
    return Math.floor(this.random() * count)
  }

  protected pick(options: Array<string | (() => string)>): string {
    const option = options[this.below(options.length)]
    return typeof option === 'string' ? option : option()
  }

  protected fresh() {
    return `v${this.names++}`
  }

  protected variable(kind: Kind, otherwise?: string) {
    const found = this.scope.filter((each) => each.kind === kind)
    return found.length > 0 ? found[this.below(found.length)].name : otherwise
  }

  protected declare(kind: Kind, value, name = this.fresh()) {
    this.scope.push({ name, kind })
    const isSet = kind === 'int' || kind === 'record' || kind === 'list' || kind === 'real'
    return `${isSet ? this.pick(['let', 'let', 'let', 'var']) : 'const'} ${name} = ${value}`
  }

  protected within<A>(names: Array<[string, Kind]>, write: () => A): A {
    const { scope } = this
    this.scope = [...scope, ...names.map(([name, kind]) => ({ name, kind }))]
    const written = write()
    this.scope = scope
    return written
  }

  /** Writes the inside of a function. */
  protected inside(names: Array<[string, Kind]>, mayDraw, write: () => string) {
    const before = [this.mayDraw, this.labels] as const
    ;[this.mayDraw, this.labels] = [mayDraw, []]
    const written = this.within(names, write)
    ;[this.mayDraw, this.labels] = before
    return written
  }

  private shown() {
    const show = {
      set: (x) => `[...${x}]`,
      map: (x) => `[...${x}]`,
      function: (x) => `${x}(1)`,
      measure: () => '0'
    }
    const some = this.scope
      .filter(() => this.below(2) === 0)
      .map(({ name, kind }) => show[kind]?.(name) ?? name)
    return [...some, `${this.record(0)} === ${this.record(0)}`].join(', ')
  }

  private closure(size) {
    const x = this.fresh()
    const body = () =>
      this.below(3) === 0 ? `(${this.variable('int')} = ${this.int(size)})` : this.int(size)
    return `(${x}) => ${this.inside([[x, 'const']], false, body)}`
  }

  private measure(size) {
    return this.pick([
      'M.uniformInt(0, 1)',
      () => `M.uniformInt(0, 1 + (${this.int(size)}) % 2)`,
      () => `M.uniformFrom([${this.int(0)}, ${this.int(size)}])`,
      () => `M.of(${this.int(size)})`,
      () => `depth(${this.int(size)})`,
      () => `pipe(M.uniformInt(0, 1), M.map(${this.closure(size)}))`,
      () =>
        `pipe(coin, M.flatMap((heads) => heads ? M.of(2) : depth(${this.inside([], false, () => this.int(0))})))`,
      () => `poke(${this.variable('record')})`,
      () => `M.gen(() => hit(${this.variable('record')}))`,
      () =>
        `M.gen(function* () { ${this.inside([], true, () => `${this.statement(0)}; return ${this.int(1)}`)} })`,
      () => this.variable('measure', 'M.uniformInt(1, 2)')
    ])
  }

  private draw(size) {
    this.drawsLeft--
    if (this.random() < this.oddness) return '(yield* plain.twice(M.uniformInt(0, 1)))'
    return `(yield* ${this.pick([
      () => this.measure(size),
      () => this.measure(size),
      () => `hit(${this.variable('record')}${this.pick(['', () => `, ${this.int(size)}`])})`,
      'count(2)',
      () => `repeat(2, ${this.variable('function', undefined) ?? this.closure(size)})`,
      () => `(${this.bool(size)} ? ${this.measure(0)} : count(1))`
    ])})`
  }

  /** A whole number from 0 to 2. */
  protected int(size): string {
    if (size <= 0) return this.pick(['1', '2', () => this.variable('int'), () => this.variable('const', '0')])
    if (this.mayDraw && this.drawsLeft > 0 && this.below(3) === 0) return `wrap(${this.draw(size - 1)})`
    const int = () => this.int(size - 1)
    return this.pick([
      () => `wrap(${int()} ${this.pick(['+', '-', '*', '^'])} ${int()})`,
      () => `(${this.bool(size - 1)} ? ${int()} : ${int()})`,
      () => `(${int()} ${this.pick(['||', '&&', '??'])} ${int()})`,
      () => `${this.record(size - 1)}.${this.pick(['a', 'b'])}`,
      () => `(${this.list(size - 1)}[${int()}] ?? 0)`,
      () => `(${this.variable('map', 'undefined')}?.get(${int()}) ?? 1)`,
      () => `wrap(${this.variable('set', 'new Set()')}.size)`,
      () => `${this.variable('function', 'wrap')}(${int()})`,
      () => `Math.max(...${this.list(size - 1)}, ${int()})`,
      () => `(${this.variable('int')} = ${int()})`,
      () => `wrap(${this.variable('list')}.map(${this.closure(size - 1)}).reduce((a, b) => a + b, ${int()}))`,
      () => `wrap(Number(\`\${${int()}}\${${int()}}\`))`,
      () => (this.oddness ? `plain.apply(${this.closure(size - 1)}, ${int()})` : int())
    ])
  }

  protected bool(size): string {
    if (this.mayDraw && this.drawsLeft > 0 && this.below(2) === 0 && this.drawsLeft--)
      return this.pick(['(yield* coin)', () => `(yield* M.bernoulli(${this.int(0)} > 0 ? 0.25 : 0.5))`])
    return this.pick([
      () => `(${this.int(size)} ${this.pick(['<', '===', '>=', '!=='])} ${this.int(size)})`,
      () => `(${this.record(size)} === ${this.record(size)})`,
      () => `${this.variable('set', 'new Set([1])')}.has(${this.int(size)})`
    ])
  }

  private record(size): string {
    if (size <= 0 || this.below(2) === 0) return this.variable('record')
    if (this.mayDraw && this.drawsLeft > 0 && this.below(3) === 0 && this.drawsLeft--)
      return `(yield* M.uniformFrom([${this.record(0)}, ${this.record(size - 1)}]))`
    if (this.random() < 2 * this.oddness) return `plain.pair(${this.int(0)}, 1)`
    return this.pick([
      () => `({ a: ${this.int(size - 1)}, b: ${this.int(size - 1)} })`,
      () => `({ ...${this.record(0)}, b: ${this.int(size - 1)} })`
    ])
  }

  private list(size): string {
    if (size <= 0 || this.below(2) === 0) return this.variable('list')
    if (this.mayDraw && this.drawsLeft > 0 && this.below(2) === 0 && this.drawsLeft--)
      return this.pick([
        '(yield* M.replicate(2, M.uniformInt(0, 1)))',
        () => `(yield* M.shuffle([${this.int(0)}, 0]))`
      ])
    return `[...${this.list(0)}.slice(0, 1), ${this.int(size - 1)}]`
  }

  protected block(size, names: Array<[string, Kind]> = []) {
    return this.within(
      names,
      () => `{\n${Array.from({ length: 1 + this.below(2) }, () => this.statement(size)).join(';\n')}\n}`
    )
  }

  private loop(size) {
    const [label, i, j] = [this.fresh(), this.fresh(), this.fresh()]
    const body = (...names: string[]) => {
      this.labels.push(label)
      const written = this.block(
        size,
        names.map((name) => [name, 'const'])
      )
      this.labels.pop()
      return written
    }
    const set = this.variable('set', 'new Set([0, 2])')
    return `${label}: ${this.pick([
      () => `for (let ${i} = 0; ${i} < 2; ${i}++) ${body(i)}`,
      () => `for (let ${i} = 0; ${i} < 2; ) { ${i}++; ${body(i)} }`,
      () => `for (const ${i} of ${this.list(1)}.slice(0, 2)) ${body(i)}`,
      () =>
        `for (const [${i}, ${j}] of ${this.variable('list')}.entries()) { if (${i} > 1) break; ${body(i, j)} }`,
      () => `for (const ${i} of ${set}) ${body(i)}`,
      () => `for (const [${i}, ${j}] of ${this.variable('map', 'new Map([[1, 2]])')}) ${body(i, j)}`,
      () =>
        `for (const ${j} in ${this.variable('record')}) { const ${i} = ${j} === 'a' ? 0 : 1; ${body(i)} }`,
      () => `while (yield* M.bernoulli(0.125)) ${body()}`,
      () => `do ${body()} while (yield* M.bernoulli(0.125))`
    ])}`
  }

  private odd(size) {
    const name = this.fresh()
    const int = () => this.variable('int')
    return this.pick([
      () => `try ${this.block(size)} finally { ${int()} = ${this.int(0)} }`,
      () =>
        `const ${name} = new plain.Tally(); ${name}.add(${this.int(2)}); ${name}.add(${this.int(2)}); ${int()} = ${name}.count`,
      () =>
        `const ${name} = { n: 0, get twice() { return this.n * 2 } }; ${this.statement(0)}; ${name}.n = ${this.int(2)}; ${int()} = wrap(${name}.twice)`,
      () =>
        `const ${name} = plain.card(${this.int(2)}); ${int()} = Number(${this.int(2)} > 0 && ${name} === plain.card(0))`,
      () => `plain.bump(${this.record(1)})`,
      () => `plain.tick(${this.int(2)}); ${int()} = plain.tick(${this.int(2)})`,
      () => `scratch += ${this.int(2)}; ${int()} = wrap(${this.int(2)} + scratch)`,
      () => `board.a += ${this.int(2)}; ${int()} = wrap(${this.int(2)} + board.a)`,
      () => this.declare('function', 'counter()')
    ])
  }

  protected statement(size): string {
    if (size > 0 && this.random() < this.oddness) return this.odd(size - 1)
    if (size > 0 && this.below(5) < 2)
      return this.pick([
        () => this.loop(size - 1),
        () => this.loop(size - 1),
        () => `if (${this.bool(1)}) ${this.block(size - 1)} else ${this.block(size - 1)}`,
        () =>
          `switch (${this.int(2)}) { case 0: ${this.block(size - 1)} case ${this.int(1)}: ${this.block(0)} break; default: ${this.block(0)} }`
      ])
    const name = this.fresh()
    return this.pick([
      () => `${this.variable('int')} = ${this.int(3)}`,
      () =>
        ((v) => `${v} ${this.pick(['+=', '*=', '||=', '&&='])} ${this.int(2)}; ${v} = wrap(${v})`)(
          this.variable('int')
        ),
      () => `${this.record(1)}.a ${this.pick(['=', '&=', '||='])} ${this.int(2)}`,
      () => `${this.variable('list')}[${this.int(1)} % 2] = ${this.int(2)}`,
      () => ((list) => `if (${list}.push(${this.int(2)}) > 3) ${list}.shift()`)(this.variable('list')),
      () => `[${this.variable('int')}, ${this.variable('record')}.b = 1] = ${this.list(2)}`,
      () => `${this.variable('record')} = ${this.record(2)}`,
      () => `${this.variable('set', 'new Set()')}.${this.pick(['add', 'add', 'delete'])}(${this.int(2)})`,
      () => `${this.variable('map', 'new Map()')}.set(${this.int(1)}, ${this.int(2)})`,
      () => this.declare('int', this.int(3)),
      () => this.declare('const', this.int(2)),
      () => this.declare('record', this.record(2)),
      () => this.declare('list', this.list(2)),
      () => this.declare('set', `new Set(${this.list(1)})`),
      () => this.declare('map', `new Map([[0, ${this.int(1)}]])`),
      () => this.declare('function', this.pick([() => this.closure(1), () => `adder(${this.int(1)})`])),
      () => this.declare('measure', this.measure(0)),
      () =>
        `${this.variable('int')} = ${name}(1); function ${name}(x) { return wrap(x + ${this.scope[0].name}) }`,
      () =>
        `const ${name} = []; for (let i = 0; i < 2; i++) { let k = ${this.int(1)}; ${name}.push(() => wrap(i + k++)) } ${this.variable('int')} = ${name}[${this.int(1)} % 2]()`,
      () =>
        `const ${name} = yield* M.uniformFrom(people); ${this.variable('int')} = ${this.int(1)} && Number(${name} === people[0])`,
      () =>
        this.labels.length > 0
          ? `if (${this.bool(1)}) ${this.pick(['break', 'continue'])} ${this.pick(this.labels)}`
          : `if (${this.bool(1)}) return RESULT`,
      () =>
        `yield* ${this.pick([() => `M.condition(${this.bool(1)} || (yield* coin))`, () => `M.observe(M.bernoulli(0.25), ${this.bool(1)})`])}`
    ])
  }
}
