import { vi } from 'vitest'

/** Runs an example and returns the lines that it prints. */
export const linesOf = async (name: string) => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined)
  try {
    await import(`../../examples/${name}.ts`)
    return log.mock.calls.flatMap((parts) => parts.join(' ').split('\n'))
  } finally {
    log.mockRestore()
  }
}

/** What follows the last ' = ' of each line. */
export const answersOf = async (name: string) => (await linesOf(name)).map((line) => line.split(' = ').at(-1))
