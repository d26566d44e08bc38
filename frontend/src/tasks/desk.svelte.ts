import { clientOf } from '../api/client'
import { toProblem } from '../api/problem'
import { service } from '../api/service.svelte'
import type { Problem, Sandbox } from '../api/types'
import { Stored } from '../lib/stored.svelte'
import { builtIn } from '../chat/calls'
import { sandboxKey } from '../lib/storage'
import { keyOf, projectOf, type Project } from './projects'

/** What the prompt box asks for. */
export interface Order {
  prompt: string
  agent: string
  /** A branch. Empty is HEAD. */
  from: string
  dirty: boolean
  /** The machine that is to run it. */
  at: string
}

/** A prompt that has left the box, and is no task yet. */
export interface Start extends Order {
  id: string
  /** The sandboxes that there were before it. */
  before: string[]
  problem?: Problem
}

const cutOff: Problem = {
  code: 'unavailable',
  message: 'The page was closed or reloaded before this task had started.',
  next: 'Try again.',
}

/** A project's prompts, which it keeps until the service has them. */
class Desk {
  readonly #draft: Stored<Partial<Order>>
  readonly #starts: Stored<Start[]>
  readonly #project: Project
  #sending = $state.raw<string[]>([])

  constructor(project: Project) {
    this.#project = project
    this.#draft = new Stored(`prompt ${keyOf(project)}`, {})
    this.#starts = new Stored<Start[]>(`starts ${keyOf(project)}`, [])
  }

  /** What stands in the box. A choice that is left out follows its default. */
  get draft() {
    return this.#draft.value
  }

  get sandboxes(): Sandbox[] {
    return (service.whole?.sandboxes ?? []).filter((it) => keyOf(projectOf(it)) === keyOf(this.#project))
  }

  /** Those that have failed, or that no sandbox stands for yet. */
  get starts(): Start[] {
    return this.#starts.value
      .filter((start) => start.problem || !this.#taskOf(start))
      .map((start) => (this.#sending.includes(start.id) ? start : { problem: cutOff, ...start }))
  }

  #taskOf({ prompt, before }: Start) {
    return this.sandboxes.find(
      (it) => it.task?.prompt && prompt.startsWith(it.task.prompt) && !before.includes(sandboxKey(it)),
    )
  }

  /** Lets go of those that did start, though the page that sent them never heard. */
  forgetStarted() {
    for (const start of this.#starts.value)
      if (!start.problem && !this.#sending.includes(start.id) && this.#taskOf(start)?.state === 'running')
        this.discard(start)
  }

  amend(change: Partial<Order>) {
    this.#draft.value = { ...this.draft, ...change }
  }

  async start({ prompt, agent, from, dirty, at }: Order) {
    const { folder, holder } = this.#project
    const id = `${Date.now()} ${Math.random()}`
    const start: Start = { prompt, agent, from, dirty, at, id, before: this.sandboxes.map(sandboxKey) }
    this.#sending = [...this.#sending, id]
    this.#starts.value = [...this.#starts.value, start]
    try {
      await clientOf(at).createSandbox({
        name: '',
        ...(agent === builtIn.id ? { builtIn: true } : { agent }),
        folders: [{ path: folder, mode: 'copy', onServer: holder !== 'local' || undefined }],
        prompt,
        task: { from, dirty },
      })
      this.discard(start)
    } catch (thrown) {
      // A reload breaks the call too, and then the service may have got further than this says.
      const problem = leaving ? undefined : toProblem(thrown)
      this.#starts.value = this.#starts.value.map((it) => (it.id === id ? { ...it, problem } : it))
    } finally {
      this.#sending = this.#sending.filter((other) => other !== id)
    }
  }

  retry(start: Start) {
    this.discard(start)
    return this.start(start)
  }

  /** Puts its prompt back in the box, after whatever stands there. */
  edit(start: Start) {
    this.amend({ prompt: [this.draft.prompt?.trim(), start.prompt].filter(Boolean).join('\n\n') })
    this.discard(start)
  }

  discard({ id }: Start) {
    this.#starts.value = this.#starts.value.filter((it) => it.id !== id)
  }
}

let leaving = false
window.addEventListener('beforeunload', () => (leaving = true))

const desks: Record<string, Desk> = {}

/** One for each project while the page lasts, so that a start goes on when the person looks elsewhere. */
export const deskOf = (project: Project) => (desks[keyOf(project)] ??= new Desk(project))
export type { Desk }
