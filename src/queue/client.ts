import { randomUUID } from 'node:crypto'
import { relative, sep } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { deserialize, serialize } from 'node:v8'
import type { Queue } from 'bullmq'
import type { Redis } from 'ioredis'
import { invalid } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import { type Done, doneOrThrow, type Source, type Work } from '../parallel/job.js'
import { addressOf, connect, loadPackages, reasonOf } from './connection.js'
import { inboxKey, LOCK_MILLISECONDS, type Message, type Order, orderKey, type Piece } from './protocol.js'
import { QUEUE, RUN_SECONDS, WORKERS_KEY } from './protocol.js'
import { libraryVersion, modelVersion } from './versions.js'

const LISTEN_SECONDS = 0.2
const CHECK_MILLISECONDS = 1000

/** Where a queued run goes. None of it changes the result. */
export interface QueueOptions {
  /** The server's URL, such as 'redis://localhost:6379'. */
  readonly redis: string
  /** The folder here that matches the workers' `--root`. By default, the working directory. */
  readonly root?: string
  /** The run is refused once it has had no worker for this many seconds. 30 by default. */
  readonly patience?: number
  /** Withdraws every piece. The run then rejects with the signal's reason. */
  readonly signal?: AbortSignal
  /** Called with the share of the work that is done, rising to 1. */
  readonly onProgress?: (fraction: number) => void
}

const orderFor = (operation: string, source: Source, works: ReadonlyArray<Work>, root: string): Order => {
  const file = fileURLToPath(source.url)
  const path = relative(root, file).split(sep).join('/')
  const library = libraryVersion(operation, source.url)
  try {
    return { versions: { library, model: modelVersion(file) }, path, source, works }
  } catch (error) {
    throw new GiryError(
      'invalid-input',
      `${operation}: cannot read the model ${show(file)} (${reasonOf(error)}).`
    )
  }
}

/** One run, from the side of the one who asked for it. */
class QueuedRun {
  private readonly id: string = randomUUID()
  private readonly results: Map<number, Done> = new Map()
  private readonly shares: number[]
  private workerLastSeen: number = Date.now()

  constructor(
    private readonly operation: string,
    private readonly order: Order,
    private readonly redis: Redis,
    private readonly queue: Queue<Piece>,
    private readonly options: QueueOptions
  ) {
    this.shares = order.works.map(() => 0)
  }

  async submit(): Promise<void> {
    const { id: run, order } = this
    await this.redis.set(orderKey(run), serialize(order), 'EX', RUN_SECONDS)
    const opts = { removeOnComplete: true, removeOnFail: true }
    await this.queue.addBulk(
      order.works.map((_, index) => ({
        name: 'piece',
        data: { run, index },
        opts: { ...opts, jobId: this.jobId(index) }
      }))
    )
  }

  async collect(): Promise<Done[]> {
    const { results, shares } = this
    for (let lastCheck = Date.now(); results.size < shares.length;) {
      this.options.signal?.throwIfAborted()
      const popped = await this.redis.blpopBuffer(inboxKey(this.id), LISTEN_SECONDS)
      if (popped) this.receive(deserialize(popped[1]) as Message)
      if (Date.now() - lastCheck < CHECK_MILLISECONDS) continue
      await this.check()
      lastCheck = Date.now()
    }
    return shares.map((_, index) => results.get(index) as Done)
  }

  /** Removes all that is left of the run. A job that a worker holds goes when the worker drops it, or its lock ends. */
  async withdraw(): Promise<void> {
    await this.redis.del(orderKey(this.id), inboxKey(this.id))
    let held = this.shares.map((_, index) => this.jobId(index))
    for (const end = Date.now() + 2 * LOCK_MILLISECONDS; Date.now() < end;) {
      const removed = await Promise.all(held.map((id) => this.queue.remove(id)))
      held = held.filter((_, i) => removed[i] === 0)
      if (held.length === 0) return
      await pause(20)
    }
  }

  private jobId(index: number): string {
    return `${this.id}-${index}`
  }

  /** A piece that was run twice has the same result each time, and keeps one place. */
  private receive(message: Message): void {
    const { shares } = this
    if ('reply' in message) this.results.set(message.job, doneOrThrow(message.reply, this.operation))
    const share = 'reply' in message ? 1 : message.fraction
    if (!(share > shares[message.job])) return
    shares[message.job] = share
    this.options.onProgress?.(shares.reduce((sum, each) => sum + each) / shares.length)
  }

  /** Keeps the run alive, and throws if it can no longer end. */
  private async check(): Promise<void> {
    const { operation, redis, queue, results, options } = this
    const refusal = (problem: string): GiryError => new GiryError('invalid-input', `${operation}: ${problem}`)
    if ((await redis.expire(orderKey(this.id), RUN_SECONDS)) === 0)
      throw refusal(
        `Redis has lost the run. It does so if this process is too busy to renew it for ${RUN_SECONDS} s.`
      )
    if (await redis.exists(WORKERS_KEY)) this.workerLastSeen = Date.now()
    const { patience = 30 } = options
    if (Date.now() - this.workerLastSeen > 1000 * patience)
      throw refusal(
        `no worker has been there for ${patience} s. Start one: giry worker --redis ${addressOf(operation, options.redis)}`
      )
    const first = this.shares.findIndex((_, index) => !results.has(index))
    // A worker sends its result before its job ends.
    const isLost =
      first >= 0 && !(await queue.getJob(this.jobId(first))) && (await redis.llen(inboxKey(this.id))) === 0
    if (isLost) throw refusal(`each worker that took piece ${first} died. Check their logs and their memory.`)
  }
}

/** Has the pieces done by the workers of a queue. Nothing of the run is left in Redis by the time it settles. */
export const runQueued = async (
  operation: string,
  source: Source,
  works: ReadonlyArray<Work>,
  options: QueueOptions
): Promise<Done[]> => {
  const { root = '.', patience = 1, signal } = options
  const address = addressOf(operation, options.redis)
  if (!(patience > 0)) throw invalid(operation, 'patience', patience, 'a number of seconds above 0')
  signal?.throwIfAborted()
  if (works.length === 0) return []
  const order = orderFor(operation, source, works, root)
  const [{ Queue }] = loadPackages(operation, source.url)
  const redis = await connect(operation, options.redis, { persists: false, model: source.url })
  const queue = new Queue<Piece>(QUEUE, { connection: redis })
  // The command that fails reports the error.
  queue.on('error', () => undefined)
  const run = new QueuedRun(operation, order, redis, queue, options)
  try {
    await run.submit()
    return await run.collect()
  } catch (error) {
    const isOfRedis = redis.status !== 'ready' || (error instanceof Error && error.name === 'ReplyError')
    if (!isOfRedis || signal?.aborted) throw error
    throw new GiryError(
      'invalid-input',
      `${operation}: Redis at ${address} failed during the run (${reasonOf(error)}).`
    )
  } finally {
    // Without a connection, the run's key expires, and workers then drop its pieces.
    if (redis.status === 'ready') await run.withdraw().catch(() => undefined)
    await queue.close()
    if (redis.status !== 'end') redis.disconnect()
  }
}
