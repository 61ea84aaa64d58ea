import * as t from '@babel/types'

/** The names that the compiler adds to a file. They share a prefix that no name of the file starts with. */
export class Names {
  readonly runtime: string
  readonly file: string
  /** In a twin, its `Operators`. */
  readonly operators: string
  /** In a machine: its `Driver`, the values that it was paused with, and its next block. */
  readonly driver: string
  readonly saved: string
  readonly block: string
  private readonly prefix: string = '$g'
  private count: number = 0

  constructor(program: t.Program) {
    const taken: string[] = []
    t.traverseFast(program, (node) => {
      if (t.isIdentifier(node) && node.name[0] === '$') taken.push(node.name)
    })
    while (taken.some((name) => name.startsWith(this.prefix))) this.prefix += '_'
    this.runtime = `${this.prefix}iry`
    this.file = `${this.prefix}File`
    this.operators = `${this.prefix}Real`
    this.driver = `${this.prefix}Run`
    this.saved = `${this.prefix}Saved`
    this.block = `${this.prefix}Block`
  }

  /** For the `Code` of a function. */
  code(): string {
    return this.fresh('Code')
  }

  /** For a value that an expression sets before it reads it. */
  temporary(): string {
    return this.fresh('T')
  }

  isTemporary(name: string): boolean {
    return name.startsWith(`${this.prefix}T`)
  }

  /** For a declaration that is there only for what its initialiser does. */
  unused(): string {
    return this.fresh('U')
  }

  isUnused(name: string): boolean {
    return name.startsWith(`${this.prefix}U`)
  }

  /** Another name for a variable of the source. */
  variant(name: string): string {
    return `${this.fresh('V')}_${name}`
  }

  /** What the source calls a variable. Nothing for one of the compiler's own. */
  original(name: string): string | undefined {
    if (!name.startsWith(this.prefix)) return name
    return /^V\d+_(.*)/.exec(name.slice(this.prefix.length))?.[1]
  }

  private fresh(kind: string): string {
    return `${this.prefix}${kind}${++this.count}`
  }
}
