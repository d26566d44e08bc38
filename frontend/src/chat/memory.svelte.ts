import type { Sandbox } from '../api/types'
import { perSandbox } from '../lib/remember'
import type { Model } from './calls'

/** What the Agent tab keeps of a sandbox while the person looks elsewhere. */
export class ChatMemory {
  /** Whether the built-in agent is shown in place of a terminal agent. */
  chosen = $state(false)
  /** Empty for a new conversation; undefined until one is picked. */
  conversation = $state<string>()
  draft = $state('')
  /** A model that was chosen for the open conversation, and has had no turn yet. */
  model = $state.raw<Model>()
}

export const chatMemoryOf = perSandbox(() => new ChatMemory())

export const showsChat = (sandbox: Sandbox, memory: ChatMemory) => sandbox.agent === 'shell' || memory.chosen
