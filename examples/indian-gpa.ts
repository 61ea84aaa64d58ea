// Grades run to 4 in the USA and to 10 in India, and 1% of students have a perfect one. Where is a student
// with a 4 from? An atom explains it in the USA, and only a density does in India.
import * as M from 'giry-ts'

const grades = (top: number) =>
  M.mixture([
    [M.uniform(0, top), 0.99],
    [M.dirac(top), 0.01]
  ])

const origin = (grade: number) =>
  M.gen(function* () {
    const country = yield* M.uniformFrom(['USA', 'India'])
    yield* M.observe(grades(country === 'USA' ? 4 : 10), grade)
    return country
  })

for (const grade of [3, 4, 5]) {
  const { rational, kind } = M.probability(origin(grade), (country) => country === 'USA')
  console.log(`P(USA | grade ${grade}) = ${rational} (${kind})`)
}

export default grades(4)
