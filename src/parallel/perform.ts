// What a worker thread runs.
import { parentPort } from 'node:worker_threads'
import { answer } from '../bayes/questions.js'
import { GiryError } from '../errors/giry-error.js'
import { printable, show } from '../errors/show.js'
import { inferPart } from '../inference/index.js'
import { checkRoom } from '../machine/limits.js'
import { isMeasure, type Measure } from '../measure/measure.js'
import { sample } from '../sampling/index.js'
import { unpackArguments } from './arguments.js'
import type { Done, Job, Progress, Reply, Source } from './job.js'
import { Modules } from './modules.js'
import { pack } from './transport.js'

// One for each thread, as Node's own cache of modules is.
const modules = new Modules()

const load = async ({ url, name, args }: Source, isFirst: boolean): Promise<Measure<unknown>> => {
  const exported = (await modules.import(url, isFirst))[name]
  const model: unknown =
    typeof exported === 'function'
      ? await Reflect.apply(exported, undefined, unpackArguments(args))
      : exported
  if (isMeasure(model)) return model
  throw new GiryError(
    'invalid-input',
    `The export ${show(name)} of ${url} gives ${show(model)}, but must be a Measure, or a function that ` +
      'returns one, made with this same copy of giry-ts.'
  )
}

const perform = async ({ source, work, index }: Job): Promise<Done> => {
  const model = await load(source, index === 0)
  if (work.kind === 'study') return { draws: pack(answer(model.node, work.recipe, work.question)) }
  if (work.kind === 'sample') {
    const draws = sample(model, work.options)
    checkRoom('sampleParallel', work.total, draws[0], draws[1])
    return { draws: pack(draws) }
  }
  const onProgress = (fraction: number): void =>
    parentPort?.postMessage({ job: index, fraction } satisfies Progress)
  const { draws, ...part } = inferPart(model, { ...work.options, onProgress }, index)
  return { draws: pack(draws), part }
}

/** Does a job in a worker thread. */
export const reply = async (job: Job): Promise<Reply> => {
  try {
    return await perform(job)
  } catch (error) {
    const cause = error instanceof Error ? modules.stackOf(error) : undefined
    if (error instanceof GiryError) return { code: error.code, message: error.message, cause }
    const reason = error instanceof Error ? printable(`${error.name}: ${error.message}`) : show(error)
    return {
      code: 'invalid-input',
      message: `The model in ${job.source.url} threw in a worker. ${reason}`,
      cause
    }
  }
}
