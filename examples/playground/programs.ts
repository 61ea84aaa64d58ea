// The programs that can be open: the draft, an example, or that of a link. The URL's fragment says which. Edits to
// each are stored apart, so that opening one never overwrites another.
import { gallery, STARTER } from './gallery.js'
import { unpack } from './link.js'

const PREFIX = 'giry-playground:'
const LAST_OPEN = 'last-open'

export const DRAFT = 'draft'

export interface Program {
  /** The fragment that opens it. */
  readonly address: string
  readonly isFromLink: boolean
  /** Its text before any edit. */
  readonly original: string
}

const recall = (key: string): string | null => {
  try {
    return localStorage.getItem(PREFIX + key)
  } catch {
    return null
  }
}

/** False if storage is full or forbidden. */
const remember = (key: string, value: string | null): boolean => {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key)
    else localStorage.setItem(PREFIX + key, value)
    return true
  } catch {
    return false
  }
}

export const draft: Program = { address: DRAFT, isFromLink: false, original: STARTER }

/** With no fragment, it is the draft or example that was open last. */
export const programAt = async (hash: string): Promise<Program> => {
  const address = hash.replace(/^#/, '') || (recall(LAST_OPEN) ?? DRAFT)
  const [, kind, value] = /^(example|program)=(.*)$/.exec(address) ?? []
  if (kind === 'program') return { address, isFromLink: true, original: await unpack(value) }
  const original = address === DRAFT ? STARTER : kind && gallery.get(value)
  if (!original) throw new Error(`There is no program at “#${address.slice(0, 40)}”.`)
  remember(LAST_OPEN, address)
  return { address, isFromLink: false, original }
}

export const textOf = ({ address, original }: Program): string => recall(address) ?? original

/** False if the browser would not store it. */
export const save = ({ address, original }: Program, text: string): boolean =>
  remember(address, text === original ? null : text)

/** Whether another tab has stored an edit to this program. */
export const isEditTo = ({ address }: Program, { key }: Pick<StorageEvent, 'key'>): boolean =>
  key === PREFIX + address
