import { SvelteMap } from 'svelte/reactivity'
import type { Folder } from '../api/types'
import { sharesApi, type FolderFacts } from '../shares/calls'

/** Folders that are about to be shared, what is known of them, and what is to be hidden. */
export class Draft {
  folders = $state<Folder[]>([])
  hide = $state<string[]>([])
  /** What stands in the fields, and has not been added yet. */
  typedFolder = $state('')
  typedGlob = $state('')
  readonly facts = new SvelteMap<string, FolderFacts>()

  /** Globs of files that may hold keys, and are not hidden. */
  get offers(): string[] {
    const seen = this.folders.flatMap(({ path }) => this.facts.get(path)?.secrets ?? [])
    return seen.filter((glob, at) => seen.indexOf(glob) === at && !this.hide.includes(glob))
  }

  async add(path = ''): Promise<FolderFacts | undefined> {
    if (!path || this.folders.some((folder) => folder.path === path)) return
    this.folders.push({ path, mode: 'rw' })
    this.facts.delete(path)
    // Without the facts a folder can still be shared, and the service checks it then.
    const facts = await sharesApi.facts(path).catch(() => undefined)
    if (facts) this.facts.set(path, facts)
    return facts
  }

  addTyped() {
    const path = this.typedFolder.trim().replace(/(?<=[^/])\/+$/, '')
    this.typedFolder = ''
    return this.add(path)
  }

  setMode(path: string, mode: Folder['mode']) {
    this.folders = this.folders.map((folder) => (folder.path === path ? { path, mode } : folder))
  }

  remove(path: string) {
    this.folders = this.folders.filter((folder) => folder.path !== path)
  }

  addGlob(glob: string) {
    if (glob && !this.hide.includes(glob)) this.hide.push(glob)
    return true
  }

  removeGlob(glob: string) {
    this.hide = this.hide.filter((other) => other !== glob)
  }

  clear() {
    this.folders = []
    this.hide = []
  }
}
