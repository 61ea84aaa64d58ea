export { enumerate, type EnumerateOptions, tableOf } from './enumerate.js'
export { law, lawOf } from './law.js'
export { type ExactOptions, requestOf } from './options.js'
