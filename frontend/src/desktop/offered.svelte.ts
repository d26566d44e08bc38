import { tick, untrack } from 'svelte'
import { shownMachine } from '../api/shown.svelte'
import type { Draft } from '../create/draft.svelte'

/** Folders that were dropped or opened with Paddock, until the New sandbox form takes them. */
export const offered = $state({ folders: [] as string[] })

/** Attaches to the form's Start button: it puts offered folders into the draft, so that Enter is all that is left. */
export const takeOffered = (draft: Draft) => (start: HTMLButtonElement) => {
  const { folders } = offered
  if (!folders.length || shownMachine.remote) return
  offered.folders = []
  untrack(() => {
    // What a folder brings with it must be seen before it is shared.
    void Promise.all(folders.map((path) => draft.add(path)))
      .then(tick)
      .then(() => start.focus({ preventScroll: true }))
  })
}
