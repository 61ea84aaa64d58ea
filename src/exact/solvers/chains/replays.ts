import type { Pass } from '../../core/pass.js'

/**
 * Whether the steps of a chain may ask about undecided values around it, and so be replayed. A replay knows questions
 * by their position and may cost less, so the order of the steps must then not depend on the work done.
 */
export const mayBeReplayed = ({ top }: Pass): boolean =>
  top !== undefined && (top.world !== undefined || top.hasOuterCells)
