import type { Sandbox } from '../api/types'
import { sandboxKey, save, storage } from './storage'

/** One stored value, for an owner that must know whether it was stored. */
export class Stored<T> {
  #value: T
  /** The browser had no room for the last value, which then lasts only as long as the page. */
  unsaved = $state(false)

  constructor(
    private readonly key: string,
    empty: T,
  ) {
    this.#value = $state.raw(JSON.parse(storage.getItem(key) ?? 'null') ?? empty)
  }

  get value() {
    return this.#value
  }

  set value(value) {
    this.#value = value
    this.unsaved = !save(this.key, value)
  }
}

export const storedFor = <T>(sandbox: Sandbox, what: string, empty: T) =>
  new Stored(`${sandboxKey(sandbox)} ${what}`, empty)
