// Wires the controls to the state, the state to the URL and the solver, and the replies to the page.
import type { Analysis, Extent, Reply } from './analysis.js'
import { drawCharts } from './charts.js'
import { byId, html, write } from '../site/dom.js'
import { withPoint } from './decimal.js'
import { valueAt } from './frame.js'
import { showParts } from './parts.js'
import type { Place, Refusal } from './problem.js'
import { rounded, stepFor } from './scale.js'
import { solver } from './solver.js'
import { fromHash, noteOnLink, presets, type Setting, SETTINGS, toHash } from './state.js'
import { showVerdict } from './verdict.js'

/** Browsers limit how often a page may rewrite its URL. */
const URL_DELAY_MS = 200

const results = byId('results', HTMLElement)
const preset = byId('preset', HTMLSelectElement)
const follows = byId('follows', HTMLInputElement)
const field = (name: Setting): HTMLInputElement => byId(name, HTMLInputElement)
const slider = (name: Setting): HTMLInputElement => byId(`${name}-slider`, HTMLInputElement)

let state = fromHash(location.hash)
let shown: Analysis | undefined
let heldExtent: Extent | undefined
/** Whether it is a slider's keys that hold the axes, and not a pointer. */
let isHeldByKeys = false
/** For the present ε and δ, if they are right. */
let theoremIndex: number | undefined
/** Whether n is to take the theorem's value as soon as that is known, and keep it. */
let isFixingIndex = false
let urlTimer: number | undefined

const showSettings = (): void => {
  follows.checked = state.n === '' && !isFixingIndex
  field('n').placeholder = String(theoremIndex ?? '')
  if (shown) {
    slider('target').max = String(shown.extent.target)
    slider('target').step = String(stepFor(shown.extent.target, 200))
    slider('n').max = String(shown.extent.n)
  }
  for (const name of SETTINGS) {
    if (field(name).value !== state[name]) field(name).value = state[name]
    const text = withPoint(state[name]) || field(name).placeholder
    if (text.trim() !== '' && Number.isFinite(Number(text))) slider(name).value = String(Number(text))
  }
  preset.value = toHash(state)
  if (preset.selectedIndex < 0) preset.selectedIndex = 0
}

const showComplaints = ({ complaints, marked = [] }: Refusal): void => {
  const places: Place[] = [...SETTINGS, 'mu', 'result', ...state.parts.map((_, i) => `part-${i}` as const)]
  for (const place of places) write(`${place}-error`, complaints[place] ?? '')
  for (const control of document.querySelectorAll('main input:not([type]), main select'))
    control.ariaInvalid = String(marked.includes(control.id))
}

const show = (reply: Reply, isLatest: boolean): void => {
  results.ariaBusy = String(!isLatest)
  theoremIndex = ('analysis' in reply ? reply.analysis : reply).theoremIndex
  if ('analysis' in reply) {
    shown = reply.analysis
    results.dataset.state = 'ready'
    showComplaints({ complaints: {} })
    showVerdict(shown)
    drawCharts(shown)
  } else if (isLatest) {
    results.dataset.state = 'refused'
    const result = 'There is no result until the marked values are put right.'
    showComplaints({ ...reply, complaints: { result, ...reply.complaints } })
  }
  showSettings()
  if (isLatest && isFixingIndex && theoremIndex !== undefined) set('n', String(theoremIndex))
}

const solve = solver(show)

const refresh = (): void => {
  results.ariaBusy = 'true'
  showSettings()
  solve({ state, extent: heldExtent })
}

const changed = (): void => {
  clearTimeout(urlTimer)
  urlTimer = setTimeout(() => history.replaceState(null, '', `#${toHash(state)}`), URL_DELAY_MS)
  refresh()
}

const set = (name: Setting, text: string): void => {
  if (name === 'n') isFixingIndex = false
  if (state[name] === text) return
  state[name] = text
  changed()
}

const load = (): void => {
  clearTimeout(urlTimer)
  state = fromHash(location.hash)
  heldExtent = undefined
  isFixingIndex = false
  write('link-note', noteOnLink(location.hash))
  showParts(state.parts, changed)
  refresh()
}

/** An axis that rescaled as its slider moved would run away from the pointer, and change the step of the keys. */
const holdAxes = ({ type }: Event): void => {
  heldExtent ??= shown?.extent
  isHeldByKeys = type === 'keydown'
}

const releaseAxes = (): void => {
  if (!heldExtent) return
  heldExtent = undefined
  refresh()
}

const makeDraggable = (chart: SVGSVGElement, name: keyof Extent): void => {
  const follow = (event: PointerEvent): void => {
    if (!heldExtent || !chart.hasPointerCapture(event.pointerId)) return
    const step = Number(slider(name).step)
    set(name, String(rounded(Math.round(valueAt(chart, [0, heldExtent[name]], event) / step) * step)))
  }
  chart.onpointermove = follow
  chart.onpointerdown = (event) => {
    if (event.button !== 0) return
    chart.setPointerCapture(event.pointerId)
    holdAxes(event)
    // A finger may be starting to scroll.
    if (event.pointerType !== 'touch') follow(event)
  }
}

for (const name of SETTINGS) {
  field(name).oninput = () => set(name, field(name).value)
  slider(name).oninput = () => set(name, slider(name).value)
}
for (const name of ['target', 'n'] as const) {
  slider(name).onpointerdown = slider(name).onkeydown = holdAxes
  slider(name).onblur = () => isHeldByKeys && releaseAxes()
}
makeDraggable(byId('examples', SVGSVGElement), 'target')
makeDraggable(byId('curve', SVGSVGElement), 'n')
follows.onchange = () => {
  isFixingIndex = !follows.checked
  state.n = ''
  changed()
}

preset.append(...presets.map(([label, hash]) => html('option', { value: toHash(fromHash(hash)) }, label)))
preset.onchange = () => {
  history.pushState(null, '', `#${preset.value}`)
  load()
}

addEventListener('pointerup', releaseAxes)
addEventListener('pointercancel', releaseAxes)
addEventListener('hashchange', load)
addEventListener('resize', () => {
  if (shown && results.dataset.state === 'ready') drawCharts(shown)
})
load()
