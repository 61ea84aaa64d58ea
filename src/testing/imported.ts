// What `import` gets in Node. fast-check has one copy for `import` and another for `require`, each with its own
// global settings, so a caller that imports must be given the imported one.
import type { FastCheckOptions } from './fast-check.js'
import * as testing from './index.js'

const fc = await import('fast-check').then(
  (loaded) => loaded.default,
  () => undefined
)

const withFastCheck =
  <O extends FastCheckOptions, R>(use: (options: O) => R) =>
  (options: O): R =>
    use({ fc, ...options })

export * from './index.js'
export const arbitraryKernel = withFastCheck(testing.arbitraryKernel)
export const arbitraryMeasure = withFastCheck(testing.arbitraryMeasure)
export const arbitrarySet = withFastCheck(testing.arbitrarySet)
export const monadLaws = withFastCheck(testing.monadLaws)
