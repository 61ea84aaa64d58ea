// The package's main file loads Node's crypto and six other generators; its typings omit this one file.
declare module 'seedrandom/lib/tychei.js' {
  export default function tychei(seed: string): { double: () => number; int32: () => number }
}
