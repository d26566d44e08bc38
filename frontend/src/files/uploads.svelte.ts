import type { Client } from '../api/client'
import { toProblem } from '../api/problem'
import type { Problem } from '../api/types'
import { makeFolder, upload, type Source } from './calls'
import type { Outgoing } from './dropped'
import { join } from './paths'

interface Item {
  path: string
  file?: Source
  replace: boolean
  /** Why it cannot be uploaded, however often that is tried. */
  skipped?: string
}

interface Failure extends Item {
  reason: string
}

/** One sandbox's uploads, which go on while the person looks at something else. */
export class Uploads {
  current = $state<string>()
  sent = $state(0)
  total = $state(0)
  done = $state(0)
  /** Counts the ends of batches, after which a listing is out of date. */
  revision = $state(0)
  /** Files whose names are taken. They wait for the person's word. */
  taken = $state.raw<Item[]>([])
  /** Entries that did not arrive. The others go on without them. */
  failed = $state.raw<Failure[]>([])
  problem = $state.raw<Problem>()
  #queue: Item[] = []
  #cancel = new AbortController()

  constructor(
    private readonly client: Client,
    private readonly sandbox: string,
  ) {}

  add(folder: string, outgoing: Outgoing[]) {
    if (!outgoing.length) return
    this.#start(
      outgoing.map(({ relative, ...rest }) => ({ ...rest, path: join(folder, relative), replace: false })),
    )
  }

  retry() {
    const items = this.failed.map(({ path, file, replace, skipped }) => ({ path, file, replace, skipped }))
    this.failed = []
    this.#start(items)
  }

  replace() {
    const items = this.taken.map((item) => ({ ...item, replace: true }))
    this.skip()
    this.#start(items)
  }

  skip() {
    this.taken = []
  }

  cancel() {
    this.#cancel.abort()
  }

  #start(items: Item[]) {
    const idle = this.current === undefined
    if (idle) {
      this.sent = this.total = this.done = 0
      this.problem = undefined
      this.#cancel = new AbortController()
    }
    this.#queue.push(...items)
    this.total += items.reduce((sum, { file }) => sum + (file?.size ?? 0), 0)
    if (idle) void this.#run(this.#cancel.signal)
  }

  async #run(signal: AbortSignal) {
    // Shown only at the end, so that an answer includes no file that the person has not seen.
    const taken: Item[] = []
    const failed: Failure[] = []
    const cancelled = 'The upload was cancelled.'
    for (let item; (item = this.#queue.shift());) {
      const { path, file, replace, skipped } = item
      if (skipped || signal.aborted) {
        failed.push({ ...item, reason: skipped ?? cancelled })
        continue
      }
      const before = this.sent
      this.current = path
      try {
        if (!file) await makeFolder(this.client, this.sandbox, path)
        else {
          await upload(this.client, this.sandbox, file, {
            path,
            replace,
            signal,
            progress: (sent) => (this.sent = before + sent),
          })
          this.done++
        }
      } catch (thrown) {
        const problem = toProblem(thrown)
        if (problem.code === 'conflict' && file && !replace) taken.push(item)
        else failed.push({ ...item, reason: signal.aborted ? cancelled : problem.message })
      }
      this.sent = before + (file?.size ?? 0)
    }
    this.failed = [...this.failed, ...failed]
    this.taken = [...this.taken, ...taken]
    this.current = undefined
    this.revision++
  }
}
