/** A value that outlasts a reload. Other tabs of the browser share it. */
export class Stored<T> {
  readonly #key: string
  #value: T

  constructor(key: string, initial: T) {
    const read = () => JSON.parse(localStorage.getItem(key) ?? 'null') as T | null
    this.#key = key
    this.#value = $state.raw(read() ?? initial)
    window.addEventListener('storage', (event) => event.key === key && (this.#value = read() ?? initial))
  }

  get value() {
    return this.#value
  }

  set value(value) {
    this.#value = value
    try {
      localStorage.setItem(this.#key, JSON.stringify(value))
    } catch {
      // With the storage full, it still lasts as long as the page.
    }
  }
}
