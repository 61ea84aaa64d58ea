// Writes random imperative programs: they change what they draw, share locals with helpers, and compare by ===.
import { createRng } from '../../src/numeric/random.js'

/** The text of a program whose outcome is a list of numbers. It makes its own objects each time it is built. */
export const generateMutation = (seed: number): string => {
  const rng = createRng(`mutation ${seed}`)
  const below = (n: number) => Math.floor(rng.unit() * n)
  const pick = <A>(items: ReadonlyArray<A>) => items[below(items.length)]
  const die = () => pick(['M.uniformInt(0, 1)', 'M.uniformInt(1, 2)', 'M.categorical([[1, 9], [2, 1]])'])
  const hp = () => pick([3, 3, 4])
  const team = () => `[{ hp: ${hp()} }, { hp: ${hp()} }]`

  const monsters: string[] = []
  const lists: string[] = []
  const numbers: string[] = ['total']
  let names = 0
  const declare = (group: string[], value: string) => {
    const name = `x${names++}`
    group.push(name)
    return `const ${name} = ${value}`
  }
  const aTeam = () => pick(['outer', 'local'])
  const aMonster = () => (monsters.length > 0 && below(4) > 0 ? pick(monsters) : `local[${below(2)}]`)
  const aList = () => (lists.length > 0 && below(4) > 0 ? pick(lists) : 'hand')

  const draws = [
    () => declare(monsters, `yield* M.map((hp) => ({ hp }))(${die()})`),
    () => declare(monsters, `yield* M.uniformFrom(${aTeam()})`),
    () => declare(monsters, `yield* M.map((i) => ${aTeam()}[i])(M.uniformInt(0, 1))`),
    () => declare(monsters, `(yield* M.shuffle(${aTeam()})).pop()`),
    () => declare(monsters, 'yield* start'),
    () => declare(lists, `yield* M.replicate(2, ${die()})`),
    () => declare(lists, 'yield* deck'),
    () => declare(lists, `vec.highest(yield* vec.iid(2, ${die()}), 2)`),
    () =>
      declare(monsters, `yield* M.iterate(2, { hp: 9 }, (s) => M.map((d) => ({ hp: s.hp - d }))(${die()}))`),
    () =>
      declare(
        monsters,
        `yield* M.iterate(2, ${pick(['initial', '{ hp: 9 }'])}, (s) => { s.hp--; return M.map((d) => ({ hp: s.hp * d }))(${die()}) })`
      ),
    () =>
      declare(monsters, `yield* M.iterate(2, { hp: 9 }, (s) => M.map((d) => ((s.hp -= d), s))(${die()}))`),
    () =>
      declare(
        numbers,
        `yield* M.iterate(2, 0, (s) => M.gen(function* () { s += yield* ${die()}; return s }))`
      ),
    () =>
      declare(
        numbers,
        `yield* pipe(M.Do, M.bind('cards', () => deck), M.bind('d', () => ${die()}), M.let('top', ({ cards }) => cards.pop()), ` +
          `M.bind('e', () => M.uniformInt(0, 0)), M.map(({ cards, d, top }) => cards.length + d * top))`
      )
  ]
  const changes = [
    () => `${aMonster()}.hp -= yield* ${die()}`,
    () => `${aMonster()}.hp++`,
    () => `if ((yield* ${die()}) === 2) ${aMonster()}.hp *= 2`,
    () => `${aList()}.${pick(['pop()', 'reverse()', 'sort()', 'push(total)'])}`,
    () => `${aList()}.push(yield* ${die()})`,
    () => `yield* M.gen(function* () { ${aList()}.push(yield* ${die()}) })`,
    () => `yield* M.map((d) => void (${aMonster()}.hp += d))(${die()})`,
    () => `yield* M.gen(function* () { if ((yield* ${die()}) === 1) total++ })`,
    () => `seen.add(yield* ${die()})`,
    () => `total += Number(${aMonster()} === ${pick([aMonster(), `${aTeam()}[${below(2)}]`])})`,
    () =>
      `{ const v = vec.map(yield* vec.iid(2, ${die()}), (x) => x + total); total += 2; total += vec.max(v) }`,
    () => `yield* M.condition(${aMonster()}.hp !== 1)`
  ]
  const lines = Array.from({ length: 2 + below(3) }, (_, i) =>
    pick(i === 0 || below(3) === 0 ? draws : changes)()
  )
  const results = [
    ...numbers,
    ...[...monsters, 'local[0]', `outer[${below(2)}]`].map((monster) => `${monster}.hp`),
    ...[...lists, 'hand', 'seen'].map((list) => `digest(${list})`)
  ]
  return `(() => {
    const outer = ${team()}, initial = { hp: 7 }, start = M.of({ hp: 5 }), deck = M.shuffle([1, 2, 3])
    return M.gen(function* () {
      const local = ${team()}, hand = [], seen = new Set()
      let total = 0
      ${lines.join(';\n      ')};
      return [${results.join(', ')}]
    })
  })()`
}
