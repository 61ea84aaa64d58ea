import type { Redis } from 'ioredis'
import { invalid } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { printable } from '../errors/show.js'
import { installed } from '../parallel/installed.js'

const CONNECT_MILLISECONDS = 4000
const RETRY_MILLISECONDS = 1000

type Packages = [Pick<typeof import('bullmq'), 'Queue' | 'Worker'>, Pick<typeof import('ioredis'), 'Redis'>]

/** They are optional, so they are loaded only when a queue is used. */
export const loadPackages = (operation: string, model?: string): Packages => {
  const { require } = installed(operation, model)
  try {
    return [require('bullmq'), require('ioredis')] as Packages
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error
    throw new GiryError(
      'unsupported',
      `${operation}: a queue needs two more packages. Run: npm install bullmq ioredis`
    )
  }
}

/** A server's address without its password, for messages. It throws if the URL is not one of Redis. */
export const addressOf = (operation: string, url: unknown): string => {
  const parsed = typeof url === 'string' && URL.canParse(url) ? new URL(url) : undefined
  if (parsed && /^rediss?:$/.test(parsed.protocol) && parsed.host) return `${parsed.protocol}//${parsed.host}`
  const shown = typeof url === 'string' ? url.replace(/[^/]*@/, '…@') : url
  throw invalid(operation, 'redis', shown, "a URL such as 'redis://localhost:6379'")
}

export const reasonOf = (error: unknown): string =>
  printable(
    error instanceof Error ? error.message || ((error as NodeJS.ErrnoException).code ?? '') : String(error)
  )

/** A connection that has answered. If it `persists`, it waits for a server that goes away, and otherwise fails. */
export const connect = async (
  operation: string,
  url: string,
  { persists, model }: { persists: boolean; model?: string }
): Promise<Redis> => {
  const address = addressOf(operation, url)
  const [, { Redis }] = loadPackages(operation, model)
  let hasAnswered = false
  const redis = new Redis(url, {
    lazyConnect: true,
    connectTimeout: CONNECT_MILLISECONDS,
    maxRetriesPerRequest: persists ? null : 0,
    retryStrategy: () => (persists && hasAnswered ? RETRY_MILLISECONDS : null),
    ...(!persists && { socketTimeout: 30_000 })
  })
  let firstError: unknown
  redis.on('error', (error) => (firstError ??= error))
  const timer = setTimeout(() => {
    firstError ??= new Error('it does not answer')
    redis.stream.destroy()
  }, CONNECT_MILLISECONDS)
  try {
    await redis.connect()
    await redis.ping()
    hasAnswered = true
    return redis
  } catch (error) {
    if (redis.status !== 'end') redis.disconnect()
    throw new GiryError(
      'invalid-input',
      `${operation}: cannot use Redis at ${address} (${reasonOf(firstError ?? error)}). Check the URL and its ` +
        'password, and that the server is running.'
    )
  } finally {
    clearTimeout(timer)
  }
}
