export { assertSamplesFrom, type SamplesOptions } from './samples.js'
