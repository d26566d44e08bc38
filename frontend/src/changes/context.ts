import { createContext } from 'svelte'
import type { Sandbox } from '../api/types'
import type { Drafts } from './drafts.svelte'

/** What all views of the Changes tab share. */
export interface Tab {
  readonly sandbox: Sandbox
  readonly drafts: Drafts
  readonly sideBySide: boolean
  /** The number of the turn that is shown alone. */
  readonly turn?: number
}

export const [getTab, setTab] = createContext<Tab>()
