import { remember } from './remember'
import { Task } from './task.svelte'

const mostKept = 20

interface List<T> {
  key: () => string
  nameOf: (item: T) => string
  /** Whether the list has the item or a successor, which an undo must not overwrite. */
  holds: (item: T) => boolean
  /** These two resolve to false if they changed nothing. */
  remove: (item: T) => Promise<unknown>
  restore: (item: T) => Promise<unknown>
  /** For an item that would not come back just as it was, the words in place of Undo. */
  verbOf?: (item: T) => string | undefined
  /** Items may hold keys, so a reload drops them. */
  secret?: boolean
}

/** Removes items from a list without asking, and keeps the latest so that they can be put back. */
export class Removals<T> extends Task {
  /** Whether the latest was removed on this visit to the list. */
  fresh = false
  readonly #kept: { items: T[] }

  constructor(readonly list: List<T>) {
    super()
    this.#kept = remember(() => `${list.key()} removed`, { items: [] as T[] }, list.secret ? 'all' : [])
  }

  get latest(): T | undefined {
    return this.#kept.items.findLast((item) => !this.list.holds(item))
  }

  remove(item: T) {
    return this.run(async () => {
      if ((await this.list.remove(item)) === false) return
      this.fresh = true
      this.#kept.items = [...this.#without(item), item].slice(-mostKept)
    })
  }

  undo(item: T) {
    return this.run(async () => {
      if ((await this.list.restore(item)) !== false) this.#kept.items = this.#without(item)
    })
  }

  dismiss() {
    this.#kept.items = []
  }

  #without(item: T): T[] {
    return this.#kept.items.filter((other) => this.list.nameOf(other) !== this.list.nameOf(item))
  }
}
