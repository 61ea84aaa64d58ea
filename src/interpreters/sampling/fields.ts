// Each step of a chain gets a record of its own, so copying is most of the cost of a short chain. V8 specialises
// each property access in the source to the one name that it has seen, and is several times slower once it has
// seen two. So each field gets lines of its own.
import type { Scope } from '../scope.js'

export type Copier = (from: Scope, names: ReadonlyArray<string>) => Scope
export type Store = (scope: Scope, name: string, value: unknown) => unknown

/** Entry k copies the fields with the first k names. */
export const COPIERS: ReadonlyArray<Copier> = [
  () => ({}),
  (from, names) => {
    const to: Scope = {}
    to[names[0]] = from[names[0]]
    return to
  },
  (from, names) => {
    const to: Scope = {}
    to[names[0]] = from[names[0]]
    to[names[1]] = from[names[1]]
    return to
  },
  (from, names) => {
    const to: Scope = {}
    to[names[0]] = from[names[0]]
    to[names[1]] = from[names[1]]
    to[names[2]] = from[names[2]]
    return to
  },
  (from, names) => {
    const to: Scope = {}
    to[names[0]] = from[names[0]]
    to[names[1]] = from[names[1]]
    to[names[2]] = from[names[2]]
    to[names[3]] = from[names[3]]
    return to
  },
  (from, names) => {
    const to: Scope = {}
    to[names[0]] = from[names[0]]
    to[names[1]] = from[names[1]]
    to[names[2]] = from[names[2]]
    to[names[3]] = from[names[3]]
    to[names[4]] = from[names[4]]
    return to
  },
  (from, names) => {
    const to: Scope = {}
    to[names[0]] = from[names[0]]
    to[names[1]] = from[names[1]]
    to[names[2]] = from[names[2]]
    to[names[3]] = from[names[3]]
    to[names[4]] = from[names[4]]
    to[names[5]] = from[names[5]]
    return to
  },
  (from, names) => {
    const to: Scope = {}
    to[names[0]] = from[names[0]]
    to[names[1]] = from[names[1]]
    to[names[2]] = from[names[2]]
    to[names[3]] = from[names[3]]
    to[names[4]] = from[names[4]]
    to[names[5]] = from[names[5]]
    to[names[6]] = from[names[6]]
    return to
  }
]

export const STORES: ReadonlyArray<Store> = [
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value)
]
