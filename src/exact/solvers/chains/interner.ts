import { OutcomeKeys } from '../../../measure/outcome.js'
import type { Meter } from './meter.js'
import { Numbering } from './numbering.js'

/** A larger value is not merged: its key would cost more than merging saves. */
const MAX_PARTS = 20_000

/** Numbers values from 0, giving one number to those that a program cannot tell apart. */
export class Interner {
  values: unknown[] = []
  /** About what the values and their keys take. */
  bytes: number = 0
  private readonly simple: Numbering = new Numbering()
  private structured: Map<string, number> | undefined = undefined
  private keys: OutcomeKeys | undefined = undefined
  /** Whether the first value has no key yet, as a lone one needs none. */
  private isFirstPutOff: boolean = false

  constructor(private readonly meter: Meter) {}

  numberOf(value: unknown): number {
    const isSimple = typeof value === 'object' ? value === null : !Object.is(value, -0)
    if (isSimple) {
      let number = this.simple.get(value)
      if (number < 0) {
        this.simple.add(value, (number = this.append(value)))
        if (typeof value === 'string') this.bytes += value.length
      }
      return number
    }
    if (this.values.length === 0) {
      this.isFirstPutOff = true
      return this.append(value)
    }
    const structured = (this.structured ??= new Map<string, number>())
    if (this.isFirstPutOff) structured.set(this.keyOf(this.values[0]), 0)
    this.isFirstPutOff = false
    const key = this.keyOf(value)
    let number = structured.get(key)
    if (number === undefined) {
      structured.set(key, (number = this.append(value)))
      this.bytes += 80 + 4 * key.length + 12 * (this.keys as OutcomeKeys).parts
    }
    return number
  }

  /** Numbers a value that is equal to no other. */
  append(value: unknown): number {
    this.bytes += 160
    return this.values.push(value) - 1
  }

  /** Starts again from 0. */
  clear(): void {
    this.values = []
    this.bytes = 0
    this.simple.clear()
    this.structured = this.keys = undefined
    this.isFirstPutOff = false
  }

  private keyOf(value: unknown): string {
    const keys = (this.keys ??= new OutcomeKeys(false))
    const key = keys.of(value, MAX_PARTS)
    this.meter.spend(3 + keys.parts)
    return key
  }
}
