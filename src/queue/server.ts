import { realpathSync, statSync } from 'node:fs'
import { deserialize, serialize } from 'node:v8'
import type { Redis } from 'ioredis'
import { GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import type { Progress, Reply } from '../parallel/job.js'
import { died, type Threads, threadsOf } from '../parallel/threads.js'
import { admit } from './admission.js'
import { connect, loadPackages, reasonOf } from './connection.js'
import { inboxKey, LOCK_MILLISECONDS, type Message, type Order, orderKey, type Piece } from './protocol.js'
import { QUEUE, RUN_SECONDS, WORKERS_KEY } from './protocol.js'
import { libraryVersion } from './versions.js'

const WATCH_MILLISECONDS = 200
const STALLED_CHECK_MILLISECONDS = 1000
/** A piece that this many workers have died on is given up. */
const MAX_DEATHS = 3

/** Pushes a message unless its run has ended, in one step. */
const SEND = `if redis.call('exists', KEYS[1]) == 1 then
  redis.call('rpush', KEYS[2], ARGV[1])
  redis.call('expire', KEYS[2], ARGV[2])
end`

export interface ServerOptions {
  readonly redis: string
  readonly root: string
  readonly threads: number
  /** Told of pieces and of trouble. */
  readonly log: (line: string) => void
}

interface Site {
  readonly redis: Redis
  readonly root: string
  readonly library: string
  readonly log: ServerOptions['log']
}

/** Does one piece at a time, on a thread of its own, so that this one is free to keep the piece's lock. */
class Bench {
  private thread: Threads | undefined = undefined
  /** The file and the version that the thread has loaded. It can never load another version of the file. */
  private loaded: string = ''
  private latest: { readonly run: string; readonly order: Order } | undefined = undefined

  constructor(private readonly site: Site) {}

  async take({ run, index }: Piece): Promise<void> {
    const order = await this.orderOf(run)
    if (!order) return
    const send = (message: Message): Promise<unknown> =>
      this.site.redis.eval(SEND, 2, orderKey(run), inboxKey(run), serialize(message), RUN_SECONDS)
    this.site.log(`took piece ${index + 1} of ${order.works.length} of ${order.path}`)
    const reply = await this.perform({ run, index }, order, send).catch((error: unknown): Reply => {
      const { code, message } = error instanceof GiryError ? error : died('worker', error)
      this.site.log(message)
      return { code, message, cause: undefined }
    })
    if (reply) await send({ job: index, reply })
  }

  /** Nothing if the run has ended. */
  private async orderOf(run: string): Promise<Order | undefined> {
    const { redis } = this.site
    if (this.latest?.run === run) return (await redis.exists(orderKey(run))) ? this.latest.order : undefined
    const stored = await redis.getBuffer(orderKey(run))
    this.latest = stored ? { run, order: deserialize(stored) as Order } : undefined
    return this.latest?.order
  }

  private async perform(
    { run, index }: Piece,
    order: Order,
    send: (message: Message) => Promise<unknown>
  ): Promise<Reply | undefined> {
    const { redis, root, library } = this.site
    const source = admit(order, root, library)
    const thread = await this.threadFor(`${order.versions.model} ${source.url}`)
    const withdrawn = new AbortController()
    const watch = async (): Promise<void> => {
      if (!(await redis.exists(orderKey(run)))) withdrawn.abort()
    }
    const timer = setInterval(() => void watch().catch(() => undefined), WATCH_MILLISECONDS)
    const report = (progress: Progress | null | undefined): void =>
      void (progress && send({ job: index, fraction: progress.fraction }).catch(() => undefined))
    thread.on('message', report)
    try {
      return await thread.run({ source, work: order.works[index], index }, { signal: withdrawn.signal })
    } catch (error) {
      this.loaded = ''
      if (withdrawn.signal.aborted) return undefined
      throw error
    } finally {
      clearInterval(timer)
      thread.off('message', report)
    }
  }

  private async threadFor(model: string): Promise<Threads> {
    if (this.thread && this.loaded === model) return this.thread
    await this.thread?.destroy()
    this.loaded = model
    this.thread = threadsOf('worker', 1)
    return this.thread.on('error', (error) => this.site.log(reasonOf(error)))
  }
}

const folderAt = (path: string): string => {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path)
  throw new GiryError('invalid-input', `worker: --root is ${show(path)}, but must be a folder.`)
}

/** Starts to serve a queue, for as long as the process lives. It resolves once it is ready. */
export const serve = async ({ redis: url, root, threads, log }: ServerOptions): Promise<void> => {
  const fixed = { root: folderAt(root), library: libraryVersion('worker'), log }
  const [{ Worker }] = loadPackages('worker')
  const redis = await connect('worker', url, { persists: true })
  const announce = (): Promise<unknown> => redis.set(WORKERS_KEY, '1', 'PX', LOCK_MILLISECONDS)
  await announce()
  setInterval(
    () => void (redis.status === 'ready' && announce().catch(() => undefined)),
    LOCK_MILLISECONDS / 4
  )
  let lastTrouble = ''
  const start = (): Promise<unknown> => {
    const bench = new Bench({ ...fixed, redis })
    const worker = new Worker<Piece>(QUEUE, ({ data }) => bench.take(data), {
      connection: redis,
      lockDuration: LOCK_MILLISECONDS,
      stalledInterval: STALLED_CHECK_MILLISECONDS,
      maxStalledCount: MAX_DEATHS - 1
    })
    worker.on('error', (error) => {
      if (reasonOf(error) !== lastTrouble) log((lastTrouble = reasonOf(error)))
    })
    return worker.waitUntilReady()
  }
  await Promise.all(Array.from({ length: threads }, start))
}
