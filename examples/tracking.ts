'use giry'
// A Kalman filter and a smoother, written as the model that they solve: a cart seen through a hundred noisy readings.
import * as M from 'giry-ts'

const readings = Array.from({ length: 100 }, (_, t) => t / 4 + 2 * Math.sin(t / 5))

const track = M.gen(function* () {
  let [position, speed] = [0, 0]
  const positions: number[] = []
  for (const reading of readings) {
    speed += yield* M.normal(0, 0.1)
    position += speed
    yield* M.observe(M.normal(position, 1), reading)
    positions.push(position)
  }
  return { positions, speed }
})

const report = (name: string, m: M.Measure<number>) => {
  const law = M.law(m)
  console.log(`${name}: ${law.mean().toFixed(3)} ± ${Math.sqrt(law.variance()).toFixed(3)} (${law.method})`)
}

type Track = { positions: number[]; speed: number }
report('The last position', M.map(({ positions }: Track) => positions[99])(track))
report('The last speed', M.map(({ speed }: Track) => speed)(track))
report('The position halfway, given all readings', M.map(({ positions }: Track) => positions[49])(track))

export default M.map(({ positions }: Track) => positions[99])(track)
