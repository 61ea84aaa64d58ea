import type { Reporter, TestModule } from 'vitest/node'

/** Ends the output with one plain line of counts, for CI to read. */
export default class CountReporter implements Reporter {
  onTestRunEnd(modules: ReadonlyArray<TestModule>, errors: ReadonlyArray<unknown>) {
    const count = (state: 'passed' | 'failed' | 'skipped') =>
      modules.reduce((total, module) => total + [...module.children.allTests(state)].length, 0)
    const broken = modules.filter((module) => module.errors().length > 0).length + errors.length
    console.log(`${count('passed')} passed, ${count('failed') + broken} failed, ${count('skipped')} skipped`)
  }
}
