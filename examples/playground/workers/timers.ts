/** Counts a program's timers. Gives a function that waits until none is left, as Node waits before it exits. */
export const watchTimers = (): (() => Promise<void>) => {
  const { setTimeout, setInterval, clearTimeout } = globalThis as unknown as Window
  const pending = new Set<number>()
  const watched =
    (start: Window['setTimeout'], repeats: boolean) =>
    (action: (...values: unknown[]) => void, delay?: number, ...values: unknown[]): number => {
      const id = start(() => {
        if (!repeats) pending.delete(id)
        action(...values)
      }, delay)
      pending.add(id)
      return id
    }
  const clear = (id: number): void => {
    pending.delete(id)
    clearTimeout(id)
  }
  Object.assign(globalThis, {
    setTimeout: watched(setTimeout, false),
    setInterval: watched(setInterval, true),
    clearTimeout: clear,
    clearInterval: clear
  })
  return async () => {
    do await new Promise((resolve) => setTimeout(resolve, 10))
    while (pending.size > 0)
  }
}
