import type { Scope } from './scope.js'

/** Tells whether a step has looked at its scope, be it when it was called or later, from a closure. */
export class ScopeProbe implements ProxyHandler<Scope> {
  wasRead: boolean = false
  /** Called at each look. */
  onRead: (() => void) | undefined = undefined

  get(scope: Scope, name: string | symbol): unknown {
    return Reflect.get(this.read(scope), name)
  }

  has(scope: Scope, name: string | symbol): boolean {
    return Reflect.has(this.read(scope), name)
  }

  ownKeys(scope: Scope): Array<string | symbol> {
    return Reflect.ownKeys(this.read(scope))
  }

  getOwnPropertyDescriptor(scope: Scope, name: string | symbol): PropertyDescriptor | undefined {
    return Reflect.getOwnPropertyDescriptor(this.read(scope), name)
  }

  private read(scope: Scope): Scope {
    this.wasRead = true
    this.onRead?.()
    return scope
  }
}
