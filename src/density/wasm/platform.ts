/** As much of WebAssembly's interface as is used. Neither Node's types nor the language's own declare it. */
export interface Platform {
  readonly Memory: new (size: { initial: number }) => Memory
  readonly Module: new (bytes: Uint8Array) => object
  readonly Instance: new (module: object, imports: object) => { readonly exports: Record<string, unknown> }
}

export interface Memory {
  readonly buffer: ArrayBuffer
}

/** Nothing on a host that has no WebAssembly. */
export const platform = (): Platform | undefined => (globalThis as { WebAssembly?: Platform }).WebAssembly
