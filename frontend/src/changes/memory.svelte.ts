import { perSandbox, remember } from '../lib/remember'
import { sandboxKey } from '../lib/storage'
import type { Applied, Undone } from './calls'
import { Stored } from '../lib/stored.svelte'

/** What the tab keeps of a sandbox while another one is shown, and over a reload. */
interface Memory {
  /** The name of a view, or the checkpoint before a turn, since a turn's number can change. */
  view?: string
  /** The pending changes that are ticked, each in the version that was listed. A reload drops them. */
  ticked: ReadonlySet<string>
  lastApply?: { applied: Applied; undone?: Undone }
  lastUndo?: { undone: Undone; takenBack: boolean }
}

const none: ReadonlySet<string> = new Set()

export const memoryOf = perSandbox((sandbox) =>
  remember<Memory>(`${sandboxKey(sandbox)} changes`, { ticked: none }, ['ticked']),
)

export const layout = new Stored<'unified' | 'split'>('diff-layout', 'unified')

const dismissal = (checkpoint: string) => `deletion-meant-${checkpoint}`

/** Mass deletions that the person meant, by the checkpoint before them. */
export const meant = {
  has: (checkpoint: string) => localStorage.getItem(dismissal(checkpoint)) !== null,
  add: (checkpoint: string) => localStorage.setItem(dismissal(checkpoint), ''),
}
