import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'
import giry from './src/plugins/plugin.js'

const source = fileURLToPath(new URL('./src', import.meta.url))

const EVERY_TEST = 'test/**/*.test.ts'

/** Tests of the product as it is shipped: the build, the command, the manual and the examples. */
const PRODUCT = ['test/*.test.ts', 'test/{examples,parallel}/**/*.test.ts', 'test/cli/command.test.ts']

/** Tests that run many programs or draw many samples. A file's name is enough, so that it may move. */
const SLOW = [
  'test/{differential,faults}/**/*.test.ts',
  'test/**/{calibration,generated,methods,pivot,posteriordb,race,rare-events,weighted}.test.ts',
  'test/**/{language,real,sample,samples,warnings}.test.ts'
]

const project = (name: string, include: string[], exclude: string[]) => ({
  extends: true as const,
  test: { name, include, exclude: ['test/{browser,queue}/**', ...exclude] }
})

export default defineConfig({
  plugins: [giry.vite()],
  resolve: {
    alias: [
      { find: /^giry-ts$/, replacement: `${source}/index.ts` },
      { find: /^giry-ts\/(\w+)$/, replacement: `${source}/$1/index.ts` }
    ]
  },
  test: {
    projects: [
      project('unit', [EVERY_TEST], [...SLOW, ...PRODUCT]),
      project('slow', SLOW, PRODUCT),
      project('product', PRODUCT, [])
    ],
    reporters: ['default', './test/support/count-reporter.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000
  }
})
