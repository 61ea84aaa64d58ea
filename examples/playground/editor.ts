import { javascript } from '@codemirror/lang-javascript'
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint'
import { EditorState, type Extension, Prec } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { basicSetup } from 'codemirror'
import type { Fault } from './protocol.js'

/** The page's own colours, which follow its light or dark scheme. */
const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--atom)' },
  { tag: [tags.string, tags.regexp], color: 'var(--good)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--theta)' },
  { tag: [tags.typeName, tags.function(tags.propertyName)], color: 'var(--density)' },
  { tag: tags.comment, color: 'var(--quiet)' }
])

export type Severity = 'error' | 'warning'

/** The program's text. Tab is left unbound, so that it moves the focus on, as everywhere else. */
export class Editor {
  private readonly view: EditorView
  private readonly extensions: Extension

  constructor(parent: HTMLElement, onEdit: (text: string) => void) {
    this.extensions = [
      basicSetup,
      javascript({ typescript: true }),
      syntaxHighlighting(colours),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Program' }),
      // The page runs the program on this key, so the editor must not also add a line.
      Prec.highest(
        keymap.of([
          { key: 'Ctrl-Enter', run: () => true },
          { key: 'Meta-Enter', run: () => true }
        ])
      ),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit(this.text))
    ]
    this.view = new EditorView({ parent })
  }

  get text(): string {
    return this.view.state.doc.toString()
  }

  /** Starts on another program, with no history to undo. */
  open(doc: string): void {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }))
  }

  /** Replaces the text, as an edit that can be undone. */
  replace(insert: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } })
  }

  private rangeOf({ line = 1, column }: Fault): { from: number; to: number } {
    const { doc } = this.view.state
    const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines))
    return { from: Math.min(to, from + (column ?? text.length - text.trimStart().length)), to }
  }

  mark(faults: ReadonlyArray<readonly [Severity, Fault]>): void {
    const diagnostics = faults
      .filter(([, { line }]) => line !== undefined)
      .map(([severity, fault]): Diagnostic => ({ ...this.rangeOf(fault), severity, message: fault.message }))
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics))
  }

  goTo(fault: Fault): void {
    this.view.dispatch({ selection: { anchor: this.rangeOf(fault).from }, scrollIntoView: true })
    this.view.focus()
  }
}
