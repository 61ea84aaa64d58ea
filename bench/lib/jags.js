import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Whether `jags` is on the path. */
export const hasJags = () => spawnSync('jags', { input: 'exit\n', timeout: 10_000 }).status === 0

/** One chain: its columns, and its time less that of a run which stops after compiling. */
export const jags = ({ model, data, monitors, warmup, n, seed }) => {
  const cwd = mkdtempSync(join(tmpdir(), 'jags-'))
  const write = (name, text) => writeFileSync(join(cwd, name), text)
  const run = (commands) => {
    const setUp = ['model in "model"', 'data in "data"', 'compile', 'parameters in "inits"', 'initialize']
    write('script', [...setUp, ...commands, 'exit\n'].join('\n'))
    const start = performance.now()
    execFileSync('jags', ['script'], { cwd, timeout: 60_000 })
    return performance.now() - start
  }
  try {
    write('model', model)
    write(
      'data',
      Object.entries(data)
        .map(([name, values]) => `${name} <- c(${values})\n`)
        .join('')
    )
    write('inits', `".RNG.name" <- "base::Mersenne-Twister"\n".RNG.seed" <- ${seed}\n`)
    const sampling = [`update ${warmup}`, ...monitors.map((name) => `monitor ${name}`), `update ${n}`]
    const ms = run(sampling) - run([])
    run([...sampling, 'coda *'])
    const lines = readFileSync(join(cwd, 'CODAchain1.txt'), 'utf8').trim().split('\n')
    const values = lines.map((line) => Number(line.split(/\s+/)[1]))
    return {
      ms,
      columns: Array.from({ length: values.length / n }, (_, i) => values.slice(i * n, (i + 1) * n))
    }
  } finally {
    rmSync(cwd, { recursive: true })
  }
}
