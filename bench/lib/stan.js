// CmdStan from a conda-forge environment, which STAN_ENV names. Compiled programs are kept in STAN_WORK.
import { execFileSync, spawnSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { median } from './measure.js'

const { STAN_ENV: environment, STAN_WORK: cwd = join(tmpdir(), 'giry-stan') } = process.env
const home = `${environment}/bin/cmdstan`
const options = { cwd, env: { ...process.env, LD_LIBRARY_PATH: `${environment}/lib` }, timeout: 300_000 }

export const hasStan = () => environment !== undefined && existsSync(home)

const compile = (file) => {
  const program = join(cwd, basename(file, '.stan'))
  if (existsSync(program)) return program
  mkdirSync(cwd, { recursive: true })
  copyFileSync(file, `${program}.stan`)
  const make = ['make', '-j1', '-C', home, 'STANCFLAGS=--O1', 'PRECOMPILED_HEADERS=true', program]
  execFileSync('micromamba', ['run', '-p', environment, ...make], { stdio: 'pipe', timeout: 500_000 })
  return program
}

const leastEss = () => {
  rmSync(join(cwd, 'summary.csv'), { force: true })
  execFileSync(`${home}/bin/stansummary`, ['-c', 'summary.csv', '1.csv', '2.csv'], options)
  const [header, ...rows] = readFileSync(join(cwd, 'summary.csv'), 'utf8')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => line.split(','))
  const parameters = rows.filter(([name]) => !name.includes('__'))
  return Math.min(...parameters.map((row) => Number(row[header.indexOf('ESS_bulk')])))
}

const fit = (program, metric, seed) => {
  const chain = (id) =>
    `"$0" sample algorithm=hmc metric=${metric} data file=data.json random seed=${seed} id=${id} ` +
    `output file=${id}.csv refresh=0 >/dev/null 2>&1`
  const script = `TIMEFORMAT='%U %S'; time { ${chain(1)} && ${chain(2)}; }`
  const { status, stderr } = spawnSync('bash', ['-c', script, program], options)
  if (status !== 0) throw new Error(`${program} failed with status ${status}.`)
  const [user, system] = String(stderr).trim().split(' ').map(Number)
  return { metric, rate: leastEss() / (user + system) }
}

/** The least bulk effective size for each CPU second of two chains: the median of three seeds, with the best metric. */
export const stanRate = (file, data, metrics) => {
  const program = compile(file)
  writeFileSync(join(cwd, 'data.json'), JSON.stringify(data))
  const [best] = metrics.map((metric) => fit(program, metric, 1)).sort((a, b) => b.rate - a.rate)
  return median([best, fit(program, best.metric, 2), fit(program, best.metric, 3)].map(({ rate }) => rate))
}
