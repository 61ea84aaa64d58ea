/**
 * How the mass of a law thins out towards one end. Let t be the size of x for an infinite end, and 1 over the
 * distance from a finite one. The mass beyond t is then about exp(−(g / scale)^shape), where g is t with its log
 * taken `logs` times. A normal tail has no logs and shape 2; a power law has one log and shape 1. A constant that
 * is not known is NaN.
 */
export interface Decay {
  readonly logs: number
  readonly shape: number
  readonly scale: number
}

/** A mass of about t to the minus `index`. A density that is neither 0 nor infinite at a finite end has index 1. */
export const powerLaw = (index: number): Decay => ({ logs: 1, shape: 1, scale: 1 / index })

/** A mass of about exp(−(t / scale)^shape). */
export const exponentialDecay = (scale: number, shape: number = 1): Decay => ({ logs: 0, shape, scale })

/** The index of a power law, and nothing for any other decay. */
export const indexOf = (decay: Decay | undefined): number | undefined =>
  decay?.logs === 1 && decay.shape === 1 && decay.scale > 0 ? 1 / decay.scale : undefined

/** Whether t to this power has a finite mean. Nothing if the constants that decide it are not known. */
export const hasMoment = (decay: Decay | undefined, order: number): boolean | undefined => {
  if (!decay) return undefined
  if (decay.logs !== 1) return decay.logs < 1
  if (decay.shape !== 1) return Number.isNaN(decay.shape) ? undefined : decay.shape > 1
  return Number.isNaN(decay.scale) ? undefined : decay.scale * order < 1 - 1e-14
}

/** The decay of `factor` × t. */
export const stretched = (decay: Decay, factor: number): Decay =>
  decay.logs > 0 ? decay : { ...decay, scale: decay.scale * factor }

/** The decay of t to a positive power. */
export const raised = (decay: Decay, power: number): Decay => {
  if (decay.logs > 0) return decay.logs > 1 ? decay : { ...decay, scale: decay.scale * power }
  return { ...decay, shape: decay.shape / power, scale: decay.scale ** power }
}

/** The decay of e to the t. */
export const exponentiated = (decay: Decay): Decay => ({ ...decay, logs: decay.logs + 1 })

/** The decay of log t. Below no logs, a mere shift changes the constants, so they are not kept. */
export const logged = (decay: Decay): Decay =>
  decay.logs > 0 ? { ...decay, logs: decay.logs - 1 } : { logs: decay.logs - 1, shape: NaN, scale: NaN }

/** The decay of the sum of two masses. */
export const slower = (a: Decay | undefined, b: Decay | undefined): Decay | undefined => {
  if (!a || !b) return undefined
  if (a.logs !== b.logs) return a.logs > b.logs ? a : b
  if (Number.isNaN(a.shape + b.shape)) return { logs: a.logs, shape: NaN, scale: NaN }
  if (a.shape !== b.shape) return a.shape < b.shape ? a : b
  return { ...a, scale: Math.max(a.scale, b.scale) }
}

/** The decay of the product of two masses. */
export const jointly = (a: Decay | undefined, b: Decay | undefined): Decay | undefined => {
  const slow = slower(a, b)
  if (!a || !b || !slow) return undefined
  if (a.logs !== b.logs || a.shape < b.shape || a.shape > b.shape) return slow === a ? b : a
  const ratio = Math.min(a.scale, b.scale) / slow.scale
  return { ...slow, scale: (slow.scale * ratio) / (1 + ratio ** slow.shape) ** (1 / slow.shape) }
}

/** The decay of a mass to a whole power. */
export const repeatedly = (decay: Decay | undefined, count: number): Decay | undefined =>
  decay && { ...decay, scale: decay.scale / count ** (1 / decay.shape) }

/** The decay of the sum of two independent draws that are both unbounded on this side. */
export const ofSum = (a: Decay | undefined, b: Decay | undefined): Decay | undefined => {
  const slow = slower(a, b)
  if (!a || !b || !slow || a.logs !== 0 || b.logs !== 0 || a.shape !== b.shape || a.shape <= 1) return slow
  // Tails that are lighter than exponential get far out only together.
  const dual = a.shape / (a.shape - 1)
  return {
    ...slow,
    scale: slow.scale * (1 + (Math.min(a.scale, b.scale) / slow.scale) ** dual) ** (1 / dual)
  }
}
