// A Redis server and workers of this test run's own, on loopback.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { fileURLToPath } from 'node:url'

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

/** A port that was free a moment ago. */
export const freePort = async () => {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** Starts a program, and waits until it has printed something that matches `ready`. */
const start = (command, args, ready) => {
  const child = spawn(command, args)
  const ended = new Promise((resolve) => child.on('close', resolve))
  const running = { output: '', kill: () => (child.kill('SIGKILL'), ended) }
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (data) => ready.test((running.output += data)) && resolve(running))
    child.on('error', reject)
    ended.then(() => reject(new Error(`${command} ended: ${running.output}`)))
  })
}

export const startRedis = async (...more) => {
  const port = await freePort()
  const args = ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '', ...more]
  return Object.assign(await start('redis-server', args, /Ready to accept/), {
    url: `redis://127.0.0.1:${port}`
  })
}

export const startWorker = (redis, root, main = MAIN) =>
  start(process.execPath, [main, 'worker', '--redis', redis, '--root', root, '--threads', '1'], /ready/)
