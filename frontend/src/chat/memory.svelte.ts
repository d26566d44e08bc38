import type { Sandbox } from '../api/types'
import { perSandbox, remember } from '../lib/remember'
import { sandboxKey } from '../lib/storage'
import { scopeKey } from '../lib/scope'
import type { Model } from './calls'

/** What the Agent tab keeps of a sandbox while the person looks elsewhere, and over a reload. */
export interface ChatMemory {
  /** Whether the built-in agent is shown in place of a terminal agent. */
  chosen: boolean
  /** Empty for a new conversation; undefined until one is picked. */
  conversation?: string
  draft: string
  /** A model that was chosen for the open conversation, and has had no turn yet. */
  model?: Model
}

export const chatMemoryOf = perSandbox((sandbox) =>
  remember<ChatMemory>(`${sandboxKey(sandbox)} chat`, { chosen: false, draft: '' }),
)

/** What the model's form is remembered by. */
export const modelFormKey = (location: string, sandbox?: string) => `${scopeKey(location, sandbox)} model`

export const showsChat = (sandbox: Sandbox, memory: ChatMemory) => sandbox.agent === 'shell' || memory.chosen
