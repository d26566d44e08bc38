import type { Sandbox } from '../api/types'

/** A value that outlasts a reload, and is the same in every tab. */
export class Stored<T> {
  #value: T
  /** The browser had no room for the last value, which then lasts only as long as the page. */
  unsaved = $state(false)

  constructor(
    private readonly key: string,
    empty: T,
  ) {
    const read = (): T => {
      try {
        return JSON.parse(localStorage.getItem(key) ?? 'null') ?? empty
      } catch {
        return empty
      }
    }
    this.#value = $state.raw(read())
    window.addEventListener('storage', (event) => event.key === key && (this.#value = read()))
  }

  get value() {
    return this.#value
  }

  set value(value) {
    this.#value = value
    try {
      localStorage.setItem(this.key, JSON.stringify(value))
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
  for (const key of Object.keys(localStorage))
    if (key.startsWith(machine) && !alive.some((start) => key.startsWith(start))) localStorage.removeItem(key)
}
