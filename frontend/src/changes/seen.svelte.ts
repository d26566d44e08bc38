import type { Sandbox } from '../api/types'
import { perSandbox } from '../lib/remember'
import type { ReviewedFile } from './calls'
import { storedFor, type Stored } from '../lib/stored.svelte'

const mostKept = 10_000
const version = ({ path, hash }: ReviewedFile) => `${hash} ${path}`

/** The files that are marked as seen. A mark is for one version, so it falls when the file changes. */
class Seen {
  readonly #stored: Stored<string[]>
  readonly #versions: ReadonlySet<string>

  constructor(sandbox: Sandbox) {
    this.#stored = storedFor<string[]>(sandbox, 'seen', [])
    this.#versions = $derived(new Set(this.#stored.value))
  }

  has(file: ReviewedFile) {
    return this.#versions.has(version(file))
  }

  toggle(file: ReviewedFile) {
    const others = this.#stored.value.filter((one) => one !== version(file))
    this.#stored.value = this.has(file) ? others : [...others, version(file)].slice(-mostKept)
  }
}

export const seenOf = perSandbox((sandbox) => new Seen(sandbox))
