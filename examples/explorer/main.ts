// Wires the controls to the state, the state to the URL and the solver, and the replies to the page.
import type { Analysis, Extent, Reply } from './analysis.js'
import { drawCharts } from './charts.js'
import { byId, html, write } from '../site/dom.js'
import { valueAt } from './frame.js'
import { showParts } from './parts.js'
import type { Complaints, Place } from './problem.js'
import { rounded, stepFor } from './scale.js'
import { solver } from './solver.js'
import { fromHash, presets, type Setting, SETTINGS, toHash } from './state.js'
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
let urlTimer: number | undefined

const showSettings = (): void => {
  follows.checked = state.n === ''
  field('n').placeholder = String(shown?.theoremIndex ?? '')
  if (shown) {
    slider('target').max = String(shown.extent.target)
    slider('target').step = String(stepFor(shown.extent.target, 200))
    slider('n').max = String(shown.extent.n)
  }
  for (const name of SETTINGS) {
    if (field(name).value !== state[name]) field(name).value = state[name]
    slider(name).value = state[name] || field(name).placeholder
  }
  preset.value = toHash(state)
  if (preset.selectedIndex < 0) preset.selectedIndex = 0
}

const showComplaints = (complaints: Complaints): void => {
  const places: Place[] = [...SETTINGS, 'mu', 'result', ...state.parts.map((_, i) => `part-${i}` as const)]
  for (const place of places) write(`${place}-error`, complaints[place] ?? '')
  for (const name of SETTINGS) field(name).ariaInvalid = String(name in complaints)
}

const show = (reply: Reply, isLatest: boolean): void => {
  results.ariaBusy = String(!isLatest)
  if ('analysis' in reply) {
    shown = reply.analysis
    results.dataset.state = 'ready'
    showComplaints({})
    showVerdict(shown)
    drawCharts(shown)
    showSettings()
  } else if (isLatest) {
    results.dataset.state = 'refused'
    showComplaints({
      result: 'There is no result until the marked values are put right.',
      ...reply.complaints
    })
  }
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
  if (state[name] === text) return
  state[name] = text
  changed()
}

const load = (): void => {
  clearTimeout(urlTimer)
  state = fromHash(location.hash)
  showParts(state.parts, changed)
  refresh()
}

/** An axis that rescaled during a drag would run away from the pointer. */
const holdAxes = (): void => {
  heldExtent = shown?.extent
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
    holdAxes()
    // A finger may be starting to scroll.
    if (event.pointerType !== 'touch') follow(event)
  }
}

for (const name of SETTINGS) {
  field(name).oninput = () => set(name, field(name).value)
  slider(name).oninput = () => set(name, slider(name).value)
}
for (const name of ['target', 'n'] as const) slider(name).onpointerdown = holdAxes
makeDraggable(byId('examples', SVGSVGElement), 'target')
makeDraggable(byId('curve', SVGSVGElement), 'n')
follows.onchange = () => set('n', follows.checked ? '' : slider('n').value)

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
