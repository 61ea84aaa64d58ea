import type { Job, Reply } from './job.js'

/**
 * The entry point of a worker thread. Piscina loads it with `require`, under which tsx would make a second
 * copy of the library, so the library is reached only through `import`.
 */
export default async (job: Job): Promise<Reply> => (await import('./perform.js')).reply(job)
