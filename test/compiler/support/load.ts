import { transformSync } from '@babel/core'
import * as M from 'giry-ts'
import * as runtime from 'giry-ts/runtime'
import * as E from 'fp-ts/lib/Either.js'
import * as F from 'fp-ts/lib/function.js'
import giry from '../../../src/compiler/index.js'

const HEAD =
  "'use giry'; const M = require('giry-ts'); const { pipe, flow } = require('fp-ts/function'); const plain = require('./plain')\n"

export const compile = (source, options = {}, onWarning = () => undefined) =>
  transformSync(source, {
    filename: 'model.js',
    configFile: false,
    babelrc: false,
    sourceType: 'script',
    plugins: [[giry, { onWarning }]],
    ...options
  }).code

const run = (code, modules) => {
  const all = { 'giry-ts': M, 'giry-ts/runtime': runtime, 'fp-ts/function': F, 'fp-ts/Either': E, ...modules }
  const exports: Record<string, never> = {}
  new Function('require', 'exports', `'use strict';${code}`)((name) => all[name], exports)
  return exports
}

/** Runs a source as it is written. It sees `M`, `pipe` and `flow`, and `plain`, a module that is never compiled. */
export const asWritten = (source, plain = {}, library: unknown = M) =>
  run(HEAD + source, { './plain': plain, 'giry-ts': library })

/** Runs a source once it has been compiled. Its first line is line 2. */
export const asCompiled = (source, plain = {}) => run(compile(HEAD + source), { './plain': plain })
