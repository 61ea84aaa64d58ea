import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { deflateSync } from 'node:zlib'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { MAX_LINK_BYTES, pack, unpack } from '../../examples/playground/link.js'
import { entryPoints } from '../../examples/site/worker-scripts.js'
import { root } from '../support/manual.js'
import { typeErrors } from '../support/typecheck.js'

describe('the playground', () => {
  it('type-checks', () => expect(typeErrors(join(root, 'examples/playground'))).toBe(''))

  it('offers the entry points that run in a browser', () => {
    const offered = entryPoints()
    expect(Object.keys(offered)).toEqual(
      expect.arrayContaining(['giry-ts', 'giry-ts/plot', 'giry-ts/runtime'])
    )
    expect(offered).not.toHaveProperty('giry-ts/parallel')
    expect(Object.values(offered).filter((file) => !existsSync(file))).toEqual([])
  })

  it('gets any program back from its link', () =>
    fc.assert(
      fc.asyncProperty(fc.string({ unit: 'grapheme' }), async (program) => {
        const packed = await pack(program)
        expect(packed).toMatch(/^[\w-]+$/)
        expect(await unpack(packed)).toBe(program)
      }),
      { seed: 1 }
    ))

  it('refuses a link that is cut short, altered or too large', async () => {
    const packed = await pack('export default M.normal(0, 1) // and some more text')
    for (const damaged of [packed.slice(0, -8), `${packed.slice(0, 12)}AAAA${packed.slice(16)}`, '%%'])
      await expect(unpack(damaged)).rejects.toThrow('damaged')
    const tooLong = ' '.repeat(MAX_LINK_BYTES + 1)
    await expect(pack(tooLong)).rejects.toThrow('at most 1 MB')
    await expect(unpack(deflateSync(tooLong).toString('base64url'))).rejects.toThrow('more than 1 MB')
  })
})
