import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import { builtinModules } from 'node:module'
import tseslint from 'typescript-eslint'
import { layersRule } from './scripts/layers-rule.js'

// Imports point down this list only.
const layers = [
  ['cli', 'queue', 'parallel'],
  ['plugins'],
  ['compiler'],
  ['stump', 'learning', 'information', 'networks', 'testing', 'codec', 'plot'],
  ['bayes', 'risk', 'runtime'],
  ['query'],
  ['inference'],
  ['density'],
  ['sampling'],
  ['exact'],
  ['machine'],
  ['laws'],
  ['distributions'],
  ['lifting'],
  ['measure'],
  ['sets'],
  ['numeric'],
  ['io'],
  ['errors']
]
// The same inside exact/, below its own top files. A * stands for folders that do not import each other.
const exactLayers = [
  'exact',
  'exact/tails',
  'exact/solvers/*',
  'exact/domains/*',
  'exact/variables',
  'exact/core'
]
const FIRST_CORE_LAYER = 4
const FIRST_LAYER_WITHOUT_NODE = 2
const subpaths = layers[FIRST_CORE_LAYER - 1]
const publicInterfaceOnly = {
  regex: `^(\\.\\./)+(?!errors/|io/|(${subpaths.join('|')})/index\\.js$)[\\w-]+/`,
  message: 'A subpath uses the public interface: ../index.js, the index of another subpath, errors/ and io/.'
}

const layering = layers.map((folders, depth) => {
  const above = layers.slice(0, depth).flat()
  const message = 'Imports point down the layers listed in eslint.config.js.'
  const patterns = [
    depth > 0 && { regex: `^(\\.\\./)+(${above.join('|')})/`, message },
    folders === subpaths && publicInterfaceOnly,
    depth >= FIRST_CORE_LAYER && { regex: '^(\\.\\./)+index\\.js$', message },
    depth >= FIRST_LAYER_WITHOUT_NODE && {
      regex: `^(node:.*|${builtinModules.join('|')})$`,
      message: 'Only cli/, queue/, parallel/ and plugins/ may use Node, so that the rest runs in a browser.'
    }
  ].filter(Boolean)
  return {
    files: folders.map((folder) => `src/${folder}/**/*.ts`),
    rules: { 'no-restricted-imports': ['error', { patterns }] }
  }
})

export default defineConfig(
  { ignores: ['**/dist', 'api', '**/node_modules'] },
  js.configs.recommended,
  { files: ['**/*.{js,mjs,cjs}'], rules: { 'no-undef': 'off' } },
  { files: ['**/*.ts'], extends: [tseslint.configs.strict] },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true }
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true }
      ]
    }
  },
  layering,
  {
    files: ['src/exact/**/*.ts'],
    plugins: { giry: { rules: { layers: layersRule } } },
    rules: { 'giry/layers': ['error', exactLayers] }
  }
)
