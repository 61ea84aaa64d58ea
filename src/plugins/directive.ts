/** What may stand before the directive: space, comments, other directives, and what tsx wraps a script in. */
const SKIPPED =
  /[\s;]+|(?:\/\/|#!).*|\/\*[^]*?\*\/|__filename="(?:[^"\\]|\\.)*";\(\(\)=>\{|(['"])use (?!giry\1)[\w ]+\1/y
const DIRECTIVE = /(['"])use giry\1/y

/** Whether a file starts with 'use giry'. It needs no parser, which other files should not pay for. */
export const hasDirective = (source: string): boolean => {
  const [skipped, directive] = [new RegExp(SKIPPED), new RegExp(DIRECTIVE)]
  while (skipped.test(source)) directive.lastIndex = skipped.lastIndex
  return directive.test(source)
}
