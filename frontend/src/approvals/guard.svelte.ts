import { service } from '../api/service.svelte'
import { Task } from '../lib/task.svelte'

const holdMs = 600

/** Lets an answer through only if it was meant for what a card shows now. */
export class Guard {
  readonly answering = new Task()
  #ready = $state(false)
  readonly held = $derived(!this.#ready || this.answering.busy || !service.connected)

  /** Takes no answer for a moment. Returns what calls that off. */
  hold(): () => void {
    this.#ready = false
    const timer = setTimeout(() => (this.#ready = true), holdMs)
    return () => clearTimeout(timer)
  }

  send(answer: () => Promise<unknown>) {
    if (!this.held) void this.answering.run(answer)
  }
}
