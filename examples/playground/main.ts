// Wires the URL to the open program, the editor to storage, and the buttons to runs.
import { byId, html, write } from '../site/dom.js'
import { Editor } from './editor.js'
import { gallery } from './gallery.js'
import { pack } from './link.js'
import { DRAFT, draft, isEditTo, type Program, programAt, save, textOf } from './programs.js'
import { RunView } from './run-view.js'

const chooser = byId('chooser', HTMLSelectElement)
const link = byId('link', HTMLInputElement)
const reset = byId('reset', HTMLButtonElement)

let program: Program = draft
let isFollowing = false

const showEdited = (text: string): void => {
  reset.ariaDisabled = String(text === program.original)
  byId('shared', HTMLElement).hidden = true
}

const editor = new Editor(byId('editor', HTMLElement), (text) => {
  // Storing another tab's text again could overwrite what that tab has typed since.
  if (!isFollowing)
    write(
      'trouble',
      save(program, text) ? '' : 'This browser will not store your edits. Keep them with a link.'
    )
  showEdited(text)
})
const runs = new RunView(editor)

const open = async (): Promise<void> => {
  const { hash } = location
  const found = await programAt(hash).catch((error: Error) => error)
  if (hash !== location.hash) return
  const isFound = !(found instanceof Error)
  program = isFound ? found : draft
  write('trouble', isFound ? '' : `${found.message} Your draft is shown instead.`)
  // Each tab then reloads its own program.
  if (!hash) history.replaceState(null, '', `#${program.address}`)

  const text = textOf(program)
  editor.open(text)
  showEdited(text)
  chooser.value = program.isFromLink ? '' : program.address
  byId('from-link', HTMLElement).hidden = !program.isFromLink
  runs.clear(program.isFromLink ? 'This has not been run. Read it, then press Run.' : 'Press Run.')
  // Only the site's own programs start by themselves.
  if (isFound && !program.isFromLink && text === program.original) await runs.start()
}

/** Tabs share one stored text, so each takes up the edits of the others. */
const follow = (event: StorageEvent): void => {
  const text = textOf(program)
  if (!isEditTo(program, event) || text === editor.text) return
  isFollowing = true
  editor.replace(text)
  isFollowing = false
  write(
    'trouble',
    'This program was edited in another tab, and that text is now shown. Undo brings yours back.'
  )
}

const share = async (): Promise<void> => {
  const packed = await pack(editor.text).catch((error: Error) => write('trouble', error.message))
  if (!packed) return
  link.value = new URL(`#program=${packed}`, location.href).href
  byId('shared', HTMLElement).hidden = false
  link.focus()
  link.select()
  // There is no clipboard on a page served without TLS.
  const isCopied = await navigator.clipboard?.writeText(link.value).then(
    () => true,
    () => false
  )
  write(
    'copied',
    isCopied ? 'Copied. The link holds the whole program.' : 'Copy this link. It holds the whole program.'
  )
}

const examples = [...gallery.keys()].map((name) => html('option', { value: `example=${name}` }, name))
chooser.append(
  html('option', { value: DRAFT }, 'Your draft'),
  html('optgroup', { label: 'Examples' }, ...examples)
)
chooser.onchange = () => (location.hash = chooser.value)
reset.onclick = () => {
  if (editor.text !== program.original) editor.replace(program.original)
}
byId('run', HTMLButtonElement).onclick = () => runs.start()
byId('stop', HTMLButtonElement).onclick = () => runs.stop()
byId('share', HTMLButtonElement).onclick = share
addEventListener(
  'keydown',
  ({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && runs.start()
)
addEventListener('storage', follow)
addEventListener('hashchange', open)
void open()
