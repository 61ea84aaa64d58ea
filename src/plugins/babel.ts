/**
 * The compiler as a Babel 7 plugin, for Jest and other Babel builds: `plugins: ['giry-ts/babel']`.
 * @module giry-ts/babel
 */
import compiler from '../compiler/index.js'

/** Compiles the files that start with 'use giry', and leaves the others as they are. */
const giry: () => object = compiler

export default giry
