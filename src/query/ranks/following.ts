// An undecided point is an object, so `x === 5` is false of it even where the point is an atom at 5. Compiled
// functions have twins that get this right, and combinators promise to. Of other functions nothing is known.
import { Operators } from '../../lifting/operators.js'
import { close, markOf } from '../../measure/compiled.js'

/** Gives the form of a function that may be called on undecided values. */
export type Follow = <F>(f: F) => F

/** Follows every function by its twin. One that is not compiled then refuses undecided values. */
export const throughTwins = (): Follow => {
  const operators = new Operators()
  return <F>(f: F): F => operators.follow(f) as F
}

/** Follows compiled functions by their twins, and leaves the others, which are taken to use `R`. */
export const throughTwinsOrAsWritten = (): Follow => {
  let twins: Follow | undefined
  const follow = <F>(f: F): F => {
    const mark = markOf(f)
    if (mark?.code.file) return (twins ??= throughTwins())(f)
    const parts = mark?.captured.map(follow)
    return mark && parts?.some((part, i) => part !== mark.captured[i]) ? (close(mark.code, parts) as F) : f
  }
  return follow
}

/** The functions in `f` that are neither compiled nor combinators. */
export const uncheckedIn = (f: unknown): unknown[] => {
  if (typeof f !== 'function') return []
  const mark = markOf(f)
  if (!mark) return [f]
  return mark.code.file ? [] : mark.captured.flatMap(uncheckedIn)
}

const TELLS_OBJECTS_FROM_NUMBERS = /[=!]=|\b(switch|typeof)\b|\.(is|has|get|includes|indexOf)\(/

/** Whether the text of a function shows something that would treat an undecided atom wrongly. */
export const mayMistakeAtoms = (f: unknown): boolean =>
  TELLS_OBJECTS_FROM_NUMBERS.test(Function.prototype.toString.call(f))
