import { toProblem } from '../api/problem'
import type { Problem } from '../api/types'

/** Something that a person sets off, and that runs once at a time. */
export class Task {
  busy = $state(false)
  problem = $state.raw<Problem>()

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.busy) return
    this.busy = true
    this.problem = undefined
    try {
      await work()
    } catch (thrown) {
      this.problem = toProblem(thrown)
    } finally {
      this.busy = false
    }
  }
}

/** A fetched value. Of loads that overlap, the one started last wins. */
export class Loaded<T> {
  value = $state.raw<T>()
  loading = $state(false)
  problem = $state.raw<Problem>()
  #latest = 0

  async load(fetch: () => Promise<T>): Promise<void> {
    const turn = ++this.#latest
    this.loading = true
    const result = await fetch().then(
      (value) => ({ value }),
      (thrown) => ({ problem: toProblem(thrown) }),
    )
    if (turn !== this.#latest) return
    if ('value' in result) this.value = result.value
    this.problem = 'problem' in result ? result.problem : undefined
    this.loading = false
  }

  clear() {
    this.#latest++
    this.value = this.problem = undefined
    this.loading = false
  }
}
