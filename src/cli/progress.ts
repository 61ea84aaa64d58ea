import { SingleBar } from 'cli-progress'

/** Shows on a terminal what is being done, and a bar once the work says how far it is. */
export interface Progress {
  readonly begin: (activity: string) => void
  readonly advance: (fraction: number) => void
}

const BAR_WIDTH = 24

/** Runs `work`, and prints the text that it gives once the progress line is cleared. */
export const withProgress = async (work: (progress: Progress) => Promise<string>): Promise<void> => {
  // The cursor and line wrapping are left alone, since Ctrl-C gives no chance to restore them.
  const bar = new SingleBar({
    stream: process.stderr,
    clearOnComplete: true,
    linewrap: true,
    gracefulExit: false,
    format: (_, { progress }, { activity }: { activity: string }) => {
      const filled = '█'.repeat(Math.round(BAR_WIDTH * progress)).padEnd(BAR_WIDTH, '░')
      return progress > 0 ? `${activity} ${filled} ${Math.round(100 * progress)}%` : `${activity}…`
    }
  })
  const begin = (activity: string): void => {
    bar.stop()
    bar.start(1, 0, { activity })
  }
  const printed = await work({ begin, advance: (fraction) => bar.update(fraction) }).finally(() => bar.stop())
  process.stdout.write(printed)
}
