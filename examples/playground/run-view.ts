// Starts and stops runs, and shows what each says as it goes.
import { byId, html, write } from '../site/dom.js'
import type { Editor, Severity } from './editor.js'
import { type Fault, MAX_PRINTED_CHARACTERS } from './protocol.js'
import { clipped, showReport } from './report-view.js'
import { run, type Watcher } from './run.js'

const LONGEST_MESSAGE = 3000
const CARD_PADDING = 34

type State = 'idle' | 'running' | 'done' | 'failed' | 'stopped'

const results = byId('results', HTMLElement)
const progress = byId('progress', HTMLProgressElement)
const printed = byId('printed', HTMLElement)

export class RunView {
  private current: AbortController | undefined
  private faults: Array<readonly [Severity, Fault]> = []
  private room = 0

  constructor(private readonly editor: Editor) {}

  /** Ends any run, and takes away what the last one showed. */
  clear(status: string): void {
    this.current?.abort()
    this.faults = []
    this.room = 2 * MAX_PRINTED_CHARACTERS
    this.editor.mark([])
    for (const list of [printed, byId('faults', HTMLElement)]) list.replaceChildren()
    byId('output', HTMLElement).hidden = true
    showReport(undefined)
    this.enter('idle', status)
  }

  stop(): void {
    if (!this.current) return
    this.current.abort()
    this.enter('stopped', 'Stopped.')
  }

  async start(): Promise<void> {
    this.clear('')
    const source = this.editor.text
    const { signal } = (this.current = new AbortController())
    const started = performance.now()
    this.enter('running', '')
    const ending = await run(source, results.clientWidth - CARD_PADDING, this.watcher(source), signal).catch(
      (error: unknown) => ({ fault: { message: `The playground could not load. Reload the page. ${error}` } })
    )
    if (signal.aborted) return
    if ('fault' in ending) {
      this.addFault('error', ending.fault, source)
      return this.enter('failed', 'Failed.')
    }
    showReport(ending.report)
    const isSilent = !ending.report && !printed.hasChildNodes()
    const hint = isSilent ? ' To see a result, end with: export default yourMeasure' : ''
    this.enter('done', `Done in ${((performance.now() - started) / 1000).toFixed(1)} s.${hint}`)
  }

  private enter(state: State, status: string): void {
    if (state !== 'running') this.current = undefined
    results.dataset.state = state
    progress.hidden = state !== 'running'
    // A disabled button would lose the focus.
    byId('stop', HTMLButtonElement).ariaDisabled = String(state !== 'running')
    write('status', status)
  }

  private watcher(source: string): Watcher {
    return {
      onProgress: (activity, fraction) => {
        write('status', `${clipped(activity, 60)}…`)
        if (fraction > 0 && fraction <= 1) progress.value = fraction
        else progress.removeAttribute('value')
      },
      onPrinted: (text) => {
        if (this.room <= 0) return
        printed.append(`${clipped(text, this.room)}\n`)
        this.room -= text.length + 1
        byId('output', HTMLElement).hidden = false
      },
      onWarnings: (warnings) => warnings.forEach((warning) => this.addFault('warning', warning, source))
    }
  }

  private addFault(severity: Severity, found: Fault, source: string): void {
    const fault = { ...found, message: clipped(found.message, LONGEST_MESSAGE) }
    const item = html('li', { class: severity }, fault.message)
    if (fault.line !== undefined) {
      const place = html('button', { type: 'button' }, `Line ${fault.line}`)
      place.onclick = () => this.editor.goTo(fault)
      item.prepend(place, ' ')
    }
    byId('faults', HTMLElement).append(item)
    this.faults.push([severity, fault])
    // After an edit the lines may have moved.
    if (this.editor.text === source) this.editor.mark(this.faults)
  }
}
