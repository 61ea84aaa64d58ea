export { enumerate, type EnumerateOptions, exactSupport, tableOf } from './enumerate.js'
export { exactLikelihood, law, lawOf } from './law.js'
export { type ExactOptions, type Request, requestOf } from './options.js'
