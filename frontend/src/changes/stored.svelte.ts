import { bridge } from '../api/desktop'
import type { Sandbox } from '../api/types'

// The window's origin is its own. In a browser, another program may get the port later, and read what was left.
const storage = bridge ? localStorage : sessionStorage

/** A value that outlasts a reload and, unlike what is only remembered, the closing of the window. */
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
    try {
      storage.setItem(this.key, JSON.stringify(value))
      this.unsaved = false
    } catch {
      this.unsaved = true
    }
  }
}

const machineKey = (location = '') => `review/${location}/`
const sandboxKey = ({ location, name, createdAt }: Sandbox) => `${machineKey(location)}${name}/${createdAt}/`

export const storedFor = <T>(sandbox: Sandbox, what: string, empty: T) =>
  new Stored(sandboxKey(sandbox) + what, empty)

/** Frees what was stored for sandboxes that are gone. It takes all of one machine's. */
export function forgetAllBut(sandboxes: Sandbox[]) {
  if (!sandboxes[0]) return
  const machine = machineKey(sandboxes[0].location)
  const alive = sandboxes.map(sandboxKey)
  for (const key of Object.keys(storage))
    if (key.startsWith(machine) && !alive.some((start) => key.startsWith(start))) storage.removeItem(key)
}
