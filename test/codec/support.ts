import type { Either } from 'fp-ts/lib/Either.js'
import { GiryError } from 'giry-ts'
import { expect } from 'vitest'

export const right = <A>(result: Either<GiryError, A>): A => {
  if (result._tag === 'Left') throw result.left
  return result.right
}

export const expectLeft = (result: Either<GiryError, unknown>, ...parts: string[]) => {
  if (result._tag === 'Right') throw new Error(`accepted as ${JSON.stringify(result.right)}`)
  expect(result.left).toBeInstanceOf(GiryError)
  for (const part of parts) expect(result.left.message).toContain(part)
}

export const throughJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value))
