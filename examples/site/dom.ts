// Strings become text nodes here, and nothing on the page parses markup, so input from the URL stays text.
type Attributes = Readonly<Record<string, string | number>>
type Child = Node | string

const filled = <E extends Element>(element: E, attributes: Attributes, children: Child[]): E => {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value))
  element.append(...children)
  return element
}

export const html = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] => filled(document.createElement(tag), attributes, children)

export const svg = (tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children)

export const byId = <E extends Element>(id: string, kind: new () => E): E => {
  const element = document.getElementById(id)
  if (element instanceof kind) return element
  throw new Error(`The page has no ${kind.name} called ${id}.`)
}

/** Leaves equal text alone, which a screen reader would otherwise announce again. */
export const write = (id: string, text: string): void => {
  const element = byId(id, HTMLElement)
  if (element.textContent !== text) element.textContent = text
}
