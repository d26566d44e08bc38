import { keyOf, type Listed, type SharedPath } from './calls'
import { foldIgnored, type Fold } from './fold'

/** A list of changes as it is filtered, and the one that is open. */
export class Selection<File extends Listed> {
  filter = $state('')
  onlyRisky = $state(false)
  unfolded = $state(false)
  #chosen = $state.raw<{ key: string; at: number }>()

  readonly all: File[]
  readonly fold: Fold<File>
  /** A filter looks through what is folded away too. */
  readonly filtering: boolean
  readonly shown: File[]
  /** When the open file leaves the list, the one that takes its place opens. */
  readonly at: number
  readonly open: File | undefined

  constructor(
    files: () => File[],
    readonly nameOf: (file: SharedPath) => string,
  ) {
    // A repository's row is the least telling, so it goes last.
    this.all = $derived(files().toSorted((a, b) => Number(a.type === 'git') - Number(b.type === 'git')))
    this.fold = $derived(
      foldIgnored(this.all, (file) => ({
        path: file.path,
        risky: file.risky,
        deleted: file.change === 'deleted',
        ignored: file.ignored && !file.unprotected && !file.conflict && !file.refusal,
      })),
    )
    this.filtering = $derived(this.filter.trim() !== '' || this.onlyRisky)
    this.shown = $derived.by(() => {
      if (!this.filtering) return this.unfolded ? this.all : this.fold.rest
      const wanted = this.filter.trim().toLowerCase()
      return this.all.filter(
        (file) => (file.risky || !this.onlyRisky) && (!wanted || nameOf(file).toLowerCase().includes(wanted)),
      )
    })
    this.at = $derived.by(() => {
      const chosen = this.#chosen
      const found = chosen ? this.shown.findIndex((file) => keyOf(file) === chosen.key) : 0
      if (found >= 0) return found
      return this.filtering ? 0 : Math.max(0, Math.min(chosen?.at ?? 0, this.shown.length - 1))
    })
    this.open = $derived(this.shown[this.at])
    // The file that opened by itself stays open when others come before it.
    $effect(() => {
      if (this.open && keyOf(this.open) !== this.#chosen?.key) this.choose(this.open)
    })
  }

  choose(file: File) {
    this.#chosen = { key: keyOf(file), at: this.shown.indexOf(file) }
  }
}
