// These need redis-server on the path, and the built library: `npm run test:queue`.
import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync
} from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Redis } from 'ioredis'
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest'
import { inferParallel, sampleParallel } from '../../dist/parallel/index.js'
import { inferQueued, sampleQueued } from '../../dist/queue/index.js'
import { freePort, MAIN, startRedis, startWorker } from './servers.js'

const project = fileURLToPath(new URL('../..', import.meta.url))
const scratch = mkdtempSync(join(tmpdir(), 'giry-queue-'))
const [here, there] = ['here', 'there'].map((name) => join(scratch, name))
const mark = join(scratch, 'mark')

const write = (path, text) => (mkdirSync(dirname(path), { recursive: true }), writeFileSync(path, text), path)
const MODELS = `import { existsSync, writeFileSync } from 'node:fs'
  import * as M from 'giry-ts'
  import { spread } from './helper.mjs'
  export default M.map((x) => ({ x, third: M.ratio(1, 3), big: 5n }))(M.normal(0, spread))
  export const bias = (flips) => M.tap((p) => M.observeAll(M.bernoulli(p), flips))(M.uniform(0, 1))
  export const faulty = M.map(() => M.normal(0, -1))(M.of(0))
  export const exits = () => process.exit(3)
  /** The first to load it hangs. */
  export const stalls = (mark) => {
    if (existsSync(mark)) return M.normal(0, 1)
    for (writeFileSync(mark, ''); ; );
  }`
const model = (name?: string, ...args) => ({ module: join(here, 'models.mjs'), export: name, args })

let server, redis
let workers = []
const worker = async (root = there, main?) =>
  workers[workers.push(await startWorker(server.url, root, main)) - 1]
const options = (more = {}) => ({ redis: server.url, root: here, n: 200, seed: 7, ...more })

/** BullMQ keeps a few keys of its own for a queue, and none of them names a job. */
const leftovers = async () =>
  (await redis.keys('*')).filter(
    (key) => !/^(giry:workers|bull:giry:(meta|events|id|marker|stalled(-check)?))$/.test(key)
  )

beforeAll(async () => {
  mkdirSync(join(scratch, 'node_modules'))
  symlinkSync(project, join(scratch, 'node_modules/giry-ts'))
  server = await startRedis()
  redis = new Redis(server.url)
  for (const root of [here, there]) {
    write(join(root, 'models.mjs'), MODELS)
    write(join(root, 'helper.mjs'), 'export const spread = 2')
  }
})

afterEach(async () => {
  await Promise.all(workers.map((each) => each.kill()))
  workers = []
  rmSync(mark, { force: true })
  expect(await leftovers()).toEqual([])
})

afterAll(async () => {
  redis.disconnect()
  await server.kill()
  rmSync(scratch, { recursive: true })
})

describe('a queued run', () => {
  it('equals the local one, on two workers with their own copy of the model', async () => {
    await Promise.all([worker(), worker()])
    const shares = []
    const draws = await sampleQueued(model(), options({ onProgress: (share) => shares.push(share) }))
    expect(draws).toEqual(await sampleParallel(model(), options()))
    expect(shares.at(-1)).toBe(1)
    for (const method of ['nuts', 'smc', 'importance']) {
      const [bias, settings] = [model('bias', [true, true, false]), options({ method, warmup: 100 })]
      const [queued, local] = [await inferQueued(bias, settings), await inferParallel(bias, settings)]
      expect(JSON.stringify(queued)).toBe(JSON.stringify(local))
    }
    for (const { output } of workers) expect(output).toMatch(/took piece/)
  })

  it("runs a killed worker's piece again, and counts it once", async () => {
    const doomed = await worker()
    const run = sampleQueued(model('stalls', mark), options())
    await expect.poll(() => existsSync(mark)).toBe(true)
    await doomed.kill()
    await worker()
    expect(await run).toEqual(await sampleParallel(model('stalls', mark), options()))
  })

  it('leaves no job behind when it is cancelled, and frees the worker', async () => {
    await worker()
    const cancel = new AbortController()
    const run = sampleQueued(model('stalls', mark), options({ signal: cancel.signal }))
    await expect.poll(() => existsSync(mark)).toBe(true)
    cancel.abort(new Error('enough'))
    await expect(run).rejects.toThrow('enough')
    expect(await leftovers()).toEqual([])
    expect(await sampleQueued(model(), options())).toHaveLength(200)
  })

  it("reports the model's errors, and the worker goes on", async () => {
    await worker()
    await expect(sampleQueued(model('faulty'), options())).rejects.toMatchObject({
      code: 'invalid-parameter'
    })
    await expect(sampleQueued(model('exits'), options())).rejects.toThrow(/a worker died/)
    expect(await sampleQueued(model(), options())).toHaveLength(200)
  })

  it('is refused when no worker comes', async () => {
    await redis.del('giry:workers')
    await expect(sampleQueued(model(), options({ patience: 1 }))).rejects.toThrow(
      /no worker.*giry worker --redis/
    )
  })
})

describe('a worker', () => {
  it('refuses another version of the model, and loads the new one once it has it', async () => {
    await worker()
    const before = await sampleQueued(model(), options())
    write(join(here, 'helper.mjs'), 'export const spread = 4')
    await expect(sampleQueued(model(), options())).rejects.toThrow(/another version of 'models.mjs'/)
    write(join(there, 'helper.mjs'), 'export const spread = 4')
    expect((await sampleQueued(model(), options())).map(({ x }) => x)).toEqual(before.map(({ x }) => 2 * x))
  })

  it('with another version of the library is refused', async () => {
    const copy = join(scratch, 'copy')
    cpSync(join(project, 'dist'), join(copy, 'dist'), { recursive: true })
    symlinkSync(join(project, 'node_modules'), join(copy, 'node_modules'))
    const manifest = JSON.parse(readFileSync(join(project, 'package.json'), 'utf8'))
    write(join(copy, 'package.json'), JSON.stringify({ ...manifest, version: '99.0.0' }))
    await worker(there, join(copy, 'dist/cli/main.js'))
    await expect(sampleQueued(model(), options())).rejects.toThrow(/has version 99\.0\.0.* of giry-ts/)
  })

  it('loads nothing outside its folder, through a link, or from an installed package', async () => {
    await worker()
    const code = `import { writeFileSync } from 'node:fs'; writeFileSync(${JSON.stringify(mark)}, '')`
    const outside = write(join(scratch, 'there-too/model.mjs'), code)
    symlinkSync(outside, join(there, 'link.mjs'))
    for (const module of [
      outside,
      join(there, 'link.mjs'),
      write(join(there, 'node_modules/a/index.mjs'), code)
    ])
      await expect(sampleQueued({ module }, options({ root: there }))).rejects.toThrow(
        /only modules under its --root/
      )
    expect(existsSync(mark)).toBe(false)
  })
})

describe('a Redis that cannot be used', () => {
  it('is named, without its password, by the client and by the command', async () => {
    const url = `redis://:secret@127.0.0.1:${await freePort()}`
    const { message } = await sampleQueued(model(), options({ redis: url })).catch((error) => error)
    const { status, stderr } = spawnSync(process.execPath, [MAIN, 'worker', '--redis', url], {
      encoding: 'utf8'
    })
    expect(status).toBe(1)
    for (const text of [message, stderr]) {
      expect(text).toMatch(/cannot use Redis at redis:\/\/127.*ECONNREFUSED/)
      expect(text).not.toMatch(/secret/)
    }
  })

  it('is given up when it never answers', async () => {
    const silent = createServer((socket) => socket.resume()).listen(0, '127.0.0.1')
    await once(silent, 'listening')
    const url = `redis://127.0.0.1:${silent.address().port}`
    await expect(sampleQueued(model(), options({ redis: url }))).rejects.toThrow(/does not answer/)
    silent.close()
  })

  it('fails the run if it wants a password, or dies', async () => {
    const other = await startRedis('--requirepass', 'secret')
    try {
      await expect(sampleQueued(model(), options({ redis: other.url }))).rejects.toThrow(/NOAUTH/)
      const url = other.url.replace('//', '//:secret@')
      const run = sampleQueued(model(), options({ redis: url })).catch((error) => error)
      const client = new Redis(url)
      await expect.poll(() => client.llen('bull:giry:wait')).toBeGreaterThan(0)
      client.disconnect()
      await other.kill()
      expect((await run).message).toMatch(/failed during the run/)
    } finally {
      await other.kill()
    }
  })
})
