export const local = 'local'

/** The machine that the window shows: this computer, or a remote by its name. */
export const shownMachine = new (class {
  location = $state(local)
  readonly remote = $derived(this.location === local ? undefined : this.location)
  /** For use in a sentence. */
  readonly title = $derived(this.remote ?? 'this computer')
})()
