// A picture comes from the program's worker, and may be saved and opened elsewhere. So only plain shapes and text
// are kept of it: nothing that could run or load anything.
import { svg } from '../site/dom.js'

const MAX_LENGTH = 8_000_000
const MAX_DEPTH = 100
const ELEMENTS = new Set(['svg', 'g', 'path', 'line', 'rect', 'text', 'tspan'])
const ATTRIBUTE =
  /^(viewBox|width|height|d|d?[xy]2?|transform|display|opacity|text-anchor|(fill|stroke|font)(-\w+)?)$/
const TRANSFORM_OR_COLOUR = /\b(translate|rotate|scale|rgba?)\([\de\s.,+-]*\)/g

const isPlain = ({ name, value }: Attr): boolean =>
  ATTRIBUTE.test(name) && !/[^\w\s.,#%+-]/.test(value.replace(TRANSFORM_OR_COLOUR, ' '))

const copyOf = (node: Node, depth: number): Array<Node | string> => {
  if (node instanceof Text) return [node.data]
  if (!(node instanceof Element && ELEMENTS.has(node.tagName)) || depth > MAX_DEPTH) return []
  const kept = [...node.attributes].filter(isPlain)
  const attributes = Object.fromEntries(kept.map(({ name, value }) => [name, value]))
  const copy = svg(node.tagName, attributes)
  for (const child of node.childNodes) copy.append(...copyOf(child, depth + 1))
  return [copy]
}

export const plainPicture = (text: string): Blob | undefined => {
  if (text.length > MAX_LENGTH || !text.startsWith('<svg')) return undefined
  const [root] = copyOf(new DOMParser().parseFromString(text, 'image/svg+xml').documentElement, 0)
  return root instanceof SVGSVGElement
    ? new Blob([new XMLSerializer().serializeToString(root)], { type: 'image/svg+xml' })
    : undefined
}
