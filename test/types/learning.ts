import * as M from 'giry-ts'
import { erm, guarantee, risk } from 'giry-ts/learning'
import { assertSameLaw, assertSamplesFrom } from 'giry-ts/testing'

const examples = M.map((x: number) => [x, x > 3] as const)(M.uniformInt(1, 6))

// A prediction need not be a label.
const brier = (chance: number, label: boolean) => (chance - Number(label)) ** 2
const hypotheses = [(x: number) => x / 6, () => 0.5]
const learner = erm(hypotheses, brier)
guarantee({ examples, learner, risk: (h) => risk(examples, h, brier), hypotheses, epsilon: 0, draws: 3 })
// @ts-expect-error under the 0-1 loss it must be one
risk(examples, (x) => x)

assertSameLaw(M.of<string[]>(['a']), M.shuffle(['a']))
assertSamplesFrom(() => [1, 2, 3].sort(), M.shuffle([1, 2, 3]))
