import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/queue/**/*.test.ts'],
    reporters: ['default', './test/support/count-reporter.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } }
  }
})
