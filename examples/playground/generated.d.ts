// The modules that site/worker-scripts.ts makes.
declare module 'worker-script:*' {
  const text: string
  export default text
}

declare module 'importable-modules' {
  const modules: Readonly<Record<string, () => object>>
  export default modules
}
