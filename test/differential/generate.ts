// Writes random programs as JavaScript text, so that a failure prints as a program that can be run.
import { pipe } from 'fp-ts/lib/function.js'
import { createRng } from '../../src/numeric/random.js'
import { keyOf } from './plain.js'

/** An int is a plain whole number of at least 0. A num may be fractional, −0 or, with continuous draws, a Real. */
type Type = 'int' | 'num' | 'bool' | 'data' | `vec ${string}`

interface Context {
  readonly variables: ReadonlyArray<{ readonly code: string; readonly type: Type }>
  /** The names of the `Do` scopes in reach. */
  readonly scopes: ReadonlyArray<string>
  readonly depth: number
  /** Whether `observe` and `score` may be used. */
  readonly soft: boolean
}

/** Continuous draws are left out, made symbolic, or made plain numbers. */
export type Mode = 'discrete' | 'symbolic' | 'plain'

type Option = readonly [weight: number | boolean, write: () => string]

const MONOIDS = {
  text: `{ empty: '', concat: (a, b) => a + b }`,
  first: `{ empty: 0, concat: (a, b) => a || b }`,
  affine: `{ empty: [1, 0], concat: ([a, b], [c, d]) => [(a * c) % 5, (b * c + d) % 5] }`,
  keys: `{ empty: new Set(), concat: (a, b) => new Set([...a, ...b]) }`
}

/** A number that depends on everything a program can see of a value, the order of keys included. */
const digest = (value: unknown) =>
  [...keyOf(value, false)].reduce((h, c) => (h * 31 + c.charCodeAt(0)) % 1009, 0) % 3

/** The program that `code` spells, in the library or in the reference. */
export const build = (code: string, library) =>
  new Function('M', 'R', 'vec', 'pipe', 'digest', `return ${code}`)(
    library,
    library.R,
    library.vec,
    pipe,
    digest
  )

export const generate = (seed: number, mode: Mode): string => {
  const rng = createRng(`${mode} ${seed}`)
  const below = (n: number) => Math.floor(rng.unit() * n)
  const pick = <A>(items: ReadonlyArray<A>) => items[below(items.length)]
  const oneOf = (...options: Option[]) => {
    let rest = rng.unit() * options.reduce((sum, [weight]) => sum + Number(weight), 0)
    return options.find(([weight]) => (rest -= Number(weight)) < 0)[1]()
  }
  const isReal = mode !== 'discrete'
  let names = 0
  const fresh = (prefix = 'x') => `${prefix}${names++}`
  const deeper = (c: Context): Context => ({ ...c, depth: c.depth - 1 })
  const within = (c: Context, code: string, type: Type) => ({
    ...c,
    variables: [...c.variables, { code, type }]
  })
  const lambda = (c: Context, type: Type, body: (c: Context, x: string) => string) => {
    const x = fresh()
    return `(${x}) => ${body(within(c, x, type), x)}`
  }
  const having = (c: Context, prefix: string) => c.variables.filter(({ type }) => type.startsWith(prefix))
  const recent = <A>(items: ReadonlyArray<A>) => (below(2) ? items.at(-1) : pick(items))
  const variable = (c: Context, type: Type, weight: number): Option => {
    const found = c.variables.filter((v) => v.type === type)
    return [found.length > 0 && weight, () => recent(found).code]
  }
  const constant = () => String(pick(isReal ? [0, 0.5, 1, 1, 1.5, 2, -1] : [0.1, 0.2, 0.7, 1, -1, '-0', 0]))
  const set = () =>
    pick([
      'M.sets.ioc(0, 1)',
      'M.sets.icc(0.5, 2)',
      'M.sets.ico(1, Infinity)',
      'M.sets.union(M.sets.icc(-1, 0.5), M.sets.ioo(1, 3))'
    ])
  const anyType = () =>
    pick<Type>(
      isReal
        ? ['num', 'num', 'num', 'int', 'vec num', 'vec num', 'bool']
        : ['int', 'int', 'int', 'num', 'bool', 'data', 'vec int', 'vec int', 'vec num', 'vec vec int']
    )

  /** A fold of some vector in reach, given the vector and a writer of functions of its elements. */
  const fold = (c: Context, write: (v: string, f: (to: Type) => string) => string) => {
    const { code, type } = recent(having(c, 'vec'))
    const element = type.slice(4) as Type
    return write(code, (to) => lambda(deeper(c), element, (inner) => value(inner, to)))
  }
  const ranked = (v: string) =>
    pick([
      `vec.max(${v})`,
      `vec.min(${v})`,
      `vec.sum(${v})`,
      `vec.orderStatistic(${v}, 2)`,
      `vec.highest(${v}, 2)[${below(2)}]`,
      `vec.lowest(${v}, 2)[${below(2)}]`
    ])

  /** An expression of this type. Every vector has at least two elements. */
  const value = (c: Context, type: Type): string => {
    const d = deeper(c)
    const more = Number(c.depth > 0 && c.variables.length > 0)
    const folds = Number(c.depth > -1 && having(c, 'vec').length > 0) * (c.depth > 0 ? 1 : 0.6)
    const [int, num, bool, data] = (['int', 'num', 'bool', 'data'] as const).map((t) => () => value(d, t))
    const common: Option[] = [
      variable(c, type, more ? 3 : 8),
      [more, () => `(${bool()} ? ${value(d, type)} : ${value(d, type)})`]
    ]
    if (type === 'int')
      return oneOf(
        ...common,
        [0.1, () => String(below(3))],
        [having(c, 'bool').length > 0 && 2, () => `Number(${recent(having(c, 'bool')).code})`],
        [2 * more, () => `(${int()} + ${int()})`],
        [more, () => `((${int()} * 2 + ${int()}) % 3)`],
        [
          having(c, 'num').length > 0 && 2,
          () =>
            `Number(R.${pick(['lt', 'ge'])}(${recent(having(c, 'num')).code}, ${isReal ? constant() : 0.5}))`
        ],
        [!isReal && having(c, 'data').length > 0 && 2, () => `digest(${recent(having(c, 'data')).code})`],
        [!isReal && c.scopes.length > 0 && 0.2, () => `digest({ ...${pick(c.scopes)} })`],
        [3 * folds, () => ranked(value(d, 'vec int'))],
        [2 * folds, () => fold(c, (v, f) => `vec.count(${v}, ${f('bool')})`)],
        [folds / 2, () => fold(c, (v, f) => `vec.foldMap(${v}, ${MONOIDS.first}, ${f('int')})`)],
        [folds / 3, () => `vec.toArray(${value(d, 'vec int')})[${below(2)}]`]
      )
    if (type === 'num')
      return oneOf(
        ...common,
        [0.1, constant],
        [c.variables.length > 0 && (isReal ? 0.3 : 1), int],
        [2 * more, () => `R.${pick(['add', 'sub', 'mul', 'max', 'min'])}(${num()}, ${num()})`],
        [2 * more, () => `R.${pick(['add', 'sub', 'mul', 'max', 'min'])}(${num()}, ${constant()})`],
        [more, () => `R.${pick(['neg', 'abs'])}(${num()})`],
        [
          isReal && 2 * more,
          () =>
            pick([
              `R.exp(R.min(#, 3))`,
              `R.sqrt(R.abs(#))`,
              `R.log(R.add(R.abs(#), 0.25))`,
              `R.pow(#, ${2 + below(2)})`,
              `R.pow(0.5, R.abs(#))`,
              `R.div(#, -2)`,
              `R.sub(1, #)`,
              `R.div(1, R.add(R.abs(#), 0.5))`
            ]).replace('#', num)
        ],
        [4 * folds, () => ranked(value(d, 'vec num'))]
      )
    const hasNum = having(c, 'num').length > 0 || (isReal && folds > 0)
    if (type === 'bool')
      return oneOf(
        ...common,
        [isReal ? 1 : 3, () => `(${int()} ${pick(['<', '===', '>=', '!=='])} ${below(3) ? 1 : int()})`],
        [hasNum && 4, () => `R.${pick(['lt', 'le', 'gt', 'ge'])}(${num()}, ${constant()})`],
        [hasNum && 2, () => `R.${pick(['lt', 'le', 'gt', 'ge', 'eq'])}(${num()}, ${num()})`],
        [isReal && hasNum, () => `R.isIn(${num()}, ${set()})`],
        [!isReal && having(c, 'num').length > 0, () => `Object.is(${num()}, -0)`],
        [more, () => `(${bool()} ${pick(['&&', '||', '!=='])} ${bool()})`],
        [2 * folds, () => fold(c, (v, f) => `vec.${pick(['some', 'every'])}(${v}, ${f('bool')})`)]
      )
    if (type === 'data')
      return oneOf(
        ...common,
        [2, () => `[${int()}, ${num()}]`],
        [more, () => `[${data()}, ${bool()}]`],
        [1, () => `new Map([[${int()}, 0], [${int()}, 0]])`],
        [1, () => `({ ['k' + ${int()}]: 1, ['k' + ${int()}]: 1 })`],
        [c.scopes.length > 0, () => pick([`#`, `({ ...# })`]).replace('#', pick(c.scopes))],
        [folds / 2, () => `[${recent(having(c, 'vec')).code}]`],
        [folds, () => `vec.${pick(['highest', 'lowest'])}(${value(d, 'vec num')}, ${below(4)})`],
        [folds, () => fold(c, (v, f) => `vec.foldMap(vec.map(${v}, ${f('int')}), ${MONOIDS.text}, String)`)],
        [
          folds,
          () => fold(c, (v, f) => `vec.foldMap(vec.map(${v}, ${f('int')}), ${MONOIDS.affine}, (k) => [2, k])`)
        ],
        [
          folds,
          () =>
            fold(c, (v, f) => `vec.foldMap(vec.map(${v}, ${f('int')}), ${MONOIDS.keys}, (k) => new Set([k]))`)
        ]
      )
    const element = type.slice(4) as Type
    return oneOf(
      variable(c, type, 6),
      type === 'vec num' && !isReal ? variable(c, 'vec int', 2) : [0, int],
      [
        having(c, 'vec').length > 0 && c.depth > -3 && 3,
        () => fold(c, (v, f) => `vec.map(${v}, ${f(element)})`)
      ],
      [0.1, () => `vec.fromArray([${value(d, element)}, ${value(d, element)}])`]
    )
  }

  const shallow = (c: Context, type: Type) => value({ ...c, depth: below(3) }, type)
  const chance = (c: Context) => `M.ratio(1 + ${shallow(c, 'int')} % 3, ${pick([4, 5, 3])})`
  const evidence = (c: Context) =>
    oneOf(
      [3, () => `M.condition(${shallow(c, 'bool')} || ${shallow(c, 'bool')})`],
      [c.soft && 2, () => `M.observe(M.bernoulli(${chance(c)}), true)`],
      [c.soft && !isReal && 2, () => `M.observe(${measure(deeper(c), 'int')}, ${shallow(c, 'int')} % 2)`],
      [c.soft && isReal && 2, () => `M.observe(M.normal(${shallow(c, 'num')}, 2), 1)`],
      [c.soft && 0.5, () => `M.score(Math.log((1 + ${shallow(c, 'int')} % 4) / 4))`]
    )
  const continuous = (c: Context) => {
    const draw = oneOf(
      [4, () => pick(['M.uniform(0, 1)', 'M.uniform(0, 2)', 'M.uniform(-1, 2)'])],
      [3, () => pick(['M.exponential(1)', 'M.exponential(2)', 'M.normal(0, 1)', 'M.normal(1, 0.5)'])],
      [
        2,
        () => `M.mixture([[M.of(${constant()}), 1], [${pick(['M.uniform(0, 2)', 'M.exponential(1)'])}, 2]])`
      ],
      [1, () => `M.uniform(0, 1 + ${shallow(c, 'int')})`],
      [0.5, () => `M.normal(${shallow(c, 'num')}, 1)`]
    )
    return mode === 'symbolic' ? `M.symbolic(${draw})` : draw
  }
  const leaf = (c: Context, type: Type): string => {
    if (type === 'bool') return `M.bernoulli(${chance(c)})`
    if (type === 'num' && isReal) return continuous(c)
    if (type.startsWith('vec'))
      return `vec.iid(${type === 'vec vec int' ? 2 : pick(isReal ? [2, 2, 3, 4, 7] : [2, 2, 3, 3, 4, 6])}, ${measure(
        { ...c, depth: Math.min(c.depth - 1, below(2)) },
        type.slice(4) as Type
      )})`
    return oneOf(
      [type === 'int' && 2, () => pick(['M.uniformInt(0, 1)', 'M.uniformInt(0, 2)'])],
      [type === 'int', () => `M.categorical([${[0, 1, 3].map((k) => `[${k}, ${pick([1, 1, 30, 1e5])}]`)}])`],
      [type === 'int', () => `M.binomial(2, ${chance(c)})`],
      [type === 'num' && 3, () => `M.uniformFrom([${constant()}, ${constant()}, ${constant()}])`],
      [2, () => `M.categorical([[${shallow(c, type)}, 1], [${shallow(c, type)}, ${shallow(c, 'int')} % 3]])`]
    )
  }
  const ending = (c: Context, type: Type) =>
    below(3) ? `M.map(# => ${value({ ...c, depth: 2 }, type)})` : `M.flatMap(# => ${measure(c, type)})`

  const chain = (c: Context, type: Type) => {
    const s = fresh('s')
    const steps = ['M.Do']
    const isFinite = below(2) === 0
    let inner: Context = { ...c, scopes: [...c.scopes, s], depth: Math.min(c.depth - 1, below(2)) }
    for (let left = 2 + below(isReal ? 3 : 6); left > 0; left--) {
      const [name, drawn] = [fresh('f'), isFinite ? pick<Type>(['int', 'int', 'bool']) : anyType()]
      const kind = steps.length === 1 ? 0 : below(8)
      if (kind === 7) steps.push(`M.tap((${s}) => ${evidence(inner)})`)
      else if (kind === 6) steps.push(`M.let('${name}', (${s}) => ${shallow(inner, drawn)})`)
      else steps.push(`M.bind('${name}', (${s}) => ${measure(inner, drawn)})`)
      if (kind !== 7) inner = within(inner, `${s}.${name}`, drawn)
    }
    if (below(6) > 0) return `pipe(${steps.join(', ')}, ${ending(inner, type).replace('#', s)})`
    // The scope escapes in a function that is called only after another draw.
    const later = lambda(inner, 'int', (last) => value({ ...last, depth: 2 }, type))
    return `pipe(${steps.join(', ')}, M.map((${s}) => ${later}), M.flatMap((f) => M.map(f)(M.uniformInt(0, 1))))`
  }

  const generator = (c: Context, type: Type) => {
    const lines = []
    let inner = { ...c, depth: Math.min(c.depth - 1, below(2)) }
    for (let left = 1 + below(3); left > 0; left--) {
      const [x, drawn] = [fresh(), anyType()]
      lines.push(
        `const ${x} = ${lines.length > 0 && below(4) === 0 ? shallow(inner, drawn) : `yield* ${measure(inner, drawn)}`}`
      )
      inner = within(inner, x, drawn)
      if (below(4) === 0) lines.push(`yield* ${evidence(inner)}`)
    }
    return `M.gen(function* () { ${lines.join('; ')}; return ${value({ ...inner, depth: 2 }, type)} })`
  }

  const loop = (c: Context, type: Type) => {
    const step = lambda(c, 'int', (inner) => {
      const next = lambda(inner, 'int', (last) => {
        const stop = `({ _tag: 'Right', right: ${shallow(last, type)} })`
        const go = `({ _tag: 'Left', left: ${shallow(last, 'int')} % 3 })`
        return `M.categorical([[${stop}, 1], [${go}, ${1 + below(2)}]])`
      })
      return `pipe(${measure(inner, 'int')}, M.flatMap(${next}))`
    })
    return `M.loop(${below(2)}, ${step})`
  }

  const measure = (c: Context, type: Type): string => {
    if (c.depth <= 0) return leaf(c, type)
    const d = deeper(c)
    const from = anyType()
    const nested = { ...d, soft: d.soft && !isReal }
    const result = (inner: Context) => value({ ...inner, depth: 2 }, type)
    const pair = (inner: Context, x: string) =>
      result(within(within(inner, `${x}[0]`, from), `${x}[1]`, from))
    const mapPair = () => `M.map(${lambda(d, 'pair' as Type, pair)})`
    return oneOf(
      [c.variables.length > 0, () => leaf(c, type)],
      [3, () => `pipe(${measure(d, from)}, M.map(${lambda(d, from, result)}))`],
      [4, () => `pipe(${measure(d, from)}, M.flatMap(${lambda(d, from, (inner) => measure(inner, type))}))`],
      [2, () => `pipe(${measure(d, type)}, M.tap(${lambda(d, type, evidence)}))`],
      [3, () => chain(c, type)],
      [3, () => generator(c, type)],
      [0.5, () => `pipe(M.product(${measure(d, from)}, ${measure(d, from)}), ${mapPair()})`],
      [
        0.5,
        () =>
          `pipe([0, 1], M.traverseArray(${lambda(d, 'int', (inner) => measure(inner, from))}), ${mapPair()})`
      ],
      [1.5, () => `M.normalize(pipe(${measure(nested, type)}, M.tap(${lambda(nested, type, evidence)})))`],
      [1, () => `M.mixture([[${measure(d, type)}, 1], [${measure(d, type)}, ${shallow(d, 'int')} % 3]])`],
      [(type === 'int' || type === 'num') && 0.7, () => `M.truncate(${measure(nested, type)}, ${set()})`],
      [
        1,
        () =>
          `M.iterate(${2 + below(2)}, ${shallow(d, type)}, ${lambda(d, type, (inner) => measure(inner, type))})`
      ],
      [1, () => loop(d, type)]
    )
  }

  const top: Context = { variables: [], scopes: [], depth: 1 + below(isReal ? 2 : 3), soft: below(2) === 0 }
  const type = isReal ? pick<Type>(['num', 'num', 'int']) : pick<Type>(['int', 'int', 'data', 'data', 'num'])
  if (below(3) === 0) return measure(top, type)
  // Few draws that are asked much: the answers depend on each other.
  if (below(2) === 0) {
    const kinds: Type[] = isReal ? ['num', 'num', 'vec num'] : ['vec int', 'vec num']
    const lines = []
    let c = { ...top, depth: 0 }
    for (let left = 1 + below(2); left > 0; left--) {
      const [x, drawn] = [fresh(), pick(kinds)]
      lines.push(`const ${x} = yield* ${leaf(c, drawn)}`)
      c = within(c, x, drawn)
    }
    for (let left = 1 + below(3); left > 0; left--) {
      const [x, asked] = [fresh(), pick<Type>(['num', 'num', 'bool', 'int'])]
      lines.push(`const ${x} = ${value({ ...c, depth: 1 }, asked)}`)
      c = within(c, x, asked)
      if (below(3) === 0) lines.push(`yield* M.condition(${value(c, 'bool')})`)
    }
    const result = isReal
      ? value({ ...c, depth: 2 }, 'num')
      : `[${c.variables.filter((v) => !v.type.startsWith('vec')).map((v) => v.code)}]`
    return `M.gen(function* () { ${lines.join('; ')}; return ${result} })`
  }
  // The rest start with a draw that they can use at any depth.
  const first = pick<Type>(isReal ? ['num', 'vec num'] : ['vec int', 'vec int', 'vec num'])
  const rest = (c: Context) => (below(3) ? measure(c, type) : `M.of(${value({ ...c, depth: 3 }, type)})`)
  return `pipe(${leaf(top, first)}, M.flatMap(${lambda({ ...top, depth: Math.max(1, top.depth - 1) }, first, rest)}))`
}
