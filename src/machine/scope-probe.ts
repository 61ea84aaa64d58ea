import type { Scope } from './scope.js'

/** Tells whether a step has looked at its scope, be it when it was called or later, from a closure. */
export class ScopeProbe implements ProxyHandler<Scope> {
  wasRead: boolean = false
  /** Whether it did more than read fields that are there. */
  wasSearched: boolean = false
  /** Called at each look. */
  onRead: (() => void) | undefined = undefined

  get(scope: Scope, name: string | symbol): unknown {
    return Reflect.get(Object.hasOwn(scope, name) ? this.read(scope) : this.search(scope), name)
  }

  has(scope: Scope, name: string | symbol): boolean {
    return Reflect.has(this.search(scope), name)
  }

  ownKeys(scope: Scope): Array<string | symbol> {
    return Reflect.ownKeys(this.search(scope))
  }

  getOwnPropertyDescriptor(scope: Scope, name: string | symbol): PropertyDescriptor | undefined {
    return Reflect.getOwnPropertyDescriptor(this.search(scope), name)
  }

  private search(scope: Scope): Scope {
    this.wasSearched = true
    return this.read(scope)
  }

  private read(scope: Scope): Scope {
    this.wasRead = true
    this.onRead?.()
    return scope
  }
}
