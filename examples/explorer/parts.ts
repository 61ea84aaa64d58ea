// The editor of the mixture μ.
import { byId, html } from '../site/dom.js'
import { families, isFamily } from './families.js'
import { MAX_PARTS, newPart, type Part } from './state.js'

/** Draws a row for each part. The rows edit `parts` in place, and then call `onChange`. */
export const showParts = (parts: Part[], onChange: () => void): void => {
  const rearranged = (focused: number): void => {
    showParts(parts, onChange)
    byId(`family-${Math.min(focused, parts.length - 1)}`, HTMLSelectElement).focus()
    onChange()
  }

  const rowOf = (part: Part, i: number): HTMLElement => {
    const complaint = `part-${i}-error`
    const field = (id: string, name: string, value: string, set: (text: string) => void): HTMLElement => {
      const input = html('input', { id, value, autocomplete: 'off', 'aria-describedby': complaint })
      input.oninput = () => {
        set(input.value)
        onChange()
      }
      return html('label', {}, name, input)
    }

    const options = Object.entries(families).map(([value, { label }]) => html('option', { value }, label))
    const family = html('select', { id: `family-${i}`, 'aria-label': `Distribution ${i + 1}` }, ...options)
    family.value = part.family
    // The list itself stays, or it would forget the letters typed so far.
    family.onchange = () => {
      if (isFamily(family.value)) Object.assign(part, newPart(family.value, part.weight))
      showFields()
      onChange()
    }

    const remove = html('button', { type: 'button', 'aria-label': `Remove distribution ${i + 1}` }, '×')
    remove.disabled = parts.length === 1
    remove.onclick = () => {
      parts.splice(i, 1)
      rearranged(i)
    }

    const fields = html('div')
    const showFields = (): void => {
      const names = isFamily(part.family) ? Object.keys(families[part.family].parameters) : []
      const parameters = names.map((name, k) =>
        field(`parameter-${i}-${k}`, name, part.parameters[k] ?? '', (text) => {
          part.parameters = names.map((_, other) => (other === k ? text : (part.parameters[other] ?? '')))
        })
      )
      const weight = field(`weight-${i}`, 'weight', part.weight, (text) => (part.weight = text))
      fields.replaceChildren(weight, ...parameters)
    }
    showFields()
    const error = html('p', { id: complaint, class: 'error', role: 'alert' })
    return html('li', {}, family, remove, fields, error)
  }

  byId('parts', HTMLElement).replaceChildren(...parts.map(rowOf))
  const add = byId('add', HTMLButtonElement)
  add.disabled = parts.length >= MAX_PARTS
  add.onclick = () => rearranged(parts.push(newPart('dirac', '0.1')) - 1)
}
