import type { Client } from '../api/client'
import type { Problem, Schemas } from '../api/types'
import type { Conversation, Item } from './calls'

const retryMs = 1000

/** One conversation, kept up to date. */
export class Feed {
  conversation = $state.raw<Conversation>()
  items = $state.raw<Item[]>([])
  problem = $state.raw<Problem>()

  constructor(
    private readonly client: Client,
    private readonly sandbox: string,
    readonly id: string,
  ) {}

  /** Follows the conversation. Returns what ends that. */
  follow(): () => void {
    let socket: WebSocket
    let timer: number | undefined
    const connect = () => {
      this.problem = undefined
      socket = this.client.openSocket(
        `/v1/local/sandboxes/${encodeURIComponent(this.sandbox)}/conversations/${encodeURIComponent(this.id)}/events`,
      )
      socket.onmessage = ({ data }: MessageEvent<string>) =>
        this.#receive(JSON.parse(data) as Schemas['ChatEvent'])
      socket.onclose = () => {
        if (!this.problem) timer = window.setTimeout(connect, retryMs)
      }
    }
    connect()
    return () => {
      clearTimeout(timer)
      socket.onclose = socket.onmessage = null
      socket.close()
    }
  }

  #receive({ update, problem }: Schemas['ChatEvent']) {
    this.problem = problem
    if (!update) return
    const items = [...this.items]
    for (const item of update.items)
      items[item.seq] = item.append
        ? { ...item, text: (items[item.seq]?.text ?? '') + (item.text ?? '') }
        : item
    this.items = items
    this.conversation = update.conversation
  }
}
