import { SvelteMap } from 'svelte/reactivity'
import { localClient, type Client } from '../api/client'
import { local } from '../api/shown.svelte'
import type { Folder } from '../api/types'
import { sharesApi, type FolderFacts } from '../shares/calls'

/** Folders that are about to be shared, what is known of them, and what is to be hidden. */
export class Draft {
  folders = $state<Folder[]>([])
  hide = $state<string[]>([])
  /** What stands in the fields, and has not been added yet. */
  typedFolder = $state('')
  typedGlob = $state('')
  /** Whether the typed path is one of the remote's own. */
  onServer = $state(false)
  readonly facts = new SvelteMap<string, FolderFacts>()

  #letIn = $state<string[]>([])
  /** Of the machine that the sandbox is on, or is to be on. */
  #client = localClient

  /** The client of the machine that holds a folder. */
  clientFor(onServer?: boolean): Client {
    return onServer ? this.#client : localClient
  }

  /** The real path of the first folder, once it is known that it can be shared. */
  get projectPath(): string | undefined {
    const facts = this.facts.get(this.folders[0]?.path ?? '')
    return facts?.refusal ? undefined : facts?.path
  }

  get projectHolder(): Client {
    return this.clientFor(this.folders[0]?.onServer)
  }

  /** The files with keys in its folders. */
  get keyFiles(): string[] {
    const seen = this.folders.flatMap(({ path }) => this.facts.get(path)?.keyFiles ?? [])
    return seen.filter((path, at) => seen.indexOf(path) === at)
  }

  /** Those of them that are let in. */
  get show(): string[] {
    return this.keyFiles.filter((path) => this.#letIn.includes(path))
  }

  setShown(path: string, shown: boolean) {
    this.#letIn = [...this.#letIn.filter((other) => other !== path), ...(shown ? [path] : [])]
  }

  async add(path = '', onServer = false): Promise<FolderFacts | undefined> {
    if (!path || this.folders.some((folder) => folder.path === path)) return
    this.folders.push(
      onServer
        ? { path, mode: 'rw', onServer }
        : { path, mode: this.#client.location === local ? 'rw' : 'copy' },
    )
    this.facts.delete(path)
    // Without the facts a folder can still be shared, and the service checks it then.
    const facts = await sharesApi(this.clientFor(onServer))
      .facts(path)
      .catch(() => undefined)
    if (facts) this.facts.set(path, facts)
    return facts
  }

  addTyped() {
    const path = this.typedFolder.trim().replace(/(?<=[^/])\/+$/, '')
    this.typedFolder = ''
    return this.add(path, this.onServer)
  }

  setMode(path: string, mode: Folder['mode']) {
    this.folders = this.folders.map((folder) => (folder.path === path ? { ...folder, mode } : folder))
  }

  /** Fits the folders to another machine. A remote gets copies, and one server's folders are not the next one's. */
  moveTo(client: Client) {
    this.#client = client
    this.onServer = false
    this.folders = this.folders
      .filter(({ onServer }) => !onServer)
      .map((folder) =>
        client.location !== local && folder.mode === 'rw' ? { ...folder, mode: 'copy' } : folder,
      )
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
    this.#letIn = []
  }
}
