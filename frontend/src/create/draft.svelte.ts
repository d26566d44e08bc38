import { SvelteMap } from 'svelte/reactivity'
import { localClient, type Client } from '../api/client'
import { local } from '../api/shown.svelte'
import type { Folder } from '../api/types'
import { remember } from '../lib/remember'
import { sharesApi, type FolderFacts } from '../shares/calls'

/** A folder as the person asked for it, with the remote that holds it, if one does, and whether they picked its mode. */
type Wanted = Pick<Folder, 'path' | 'mode'> & { server?: string; picked?: boolean }

const blank = () => ({
  folders: [] as Wanted[],
  hide: [] as string[],
  letIn: [] as string[],
  /** What stands in the fields, and has not been added yet. */
  folder: '',
  glob: '',
})

/** Folders that are about to be shared, what is known of them, and what is to be hidden. */
export class Draft {
  readonly typed: ReturnType<typeof blank>
  /** Whether the typed path is one of the remote's own. */
  onServer = $state(false)
  /** Host isolation has no copies, and keeps nothing out. */
  host = $state(false)
  readonly facts = new SvelteMap<string, FolderFacts>()

  /** Of the machine that the sandbox is on, or is to be on. */
  #client = $state.raw(localClient)

  /** With a key, it is remembered. */
  constructor(key?: string) {
    const own = $state(blank())
    this.typed = key ? remember(key, blank()) : own
  }

  /** Those that fit the machine. A remote gets copies, and one server's folders are not the next one's. */
  readonly folders: Folder[] = $derived.by(() =>
    this.typed.folders.flatMap(({ path, mode: typed, server, picked }): Folder[] => {
      const mode = !picked && this.needsCopy(path) ? 'copy' : typed
      if (server) return server === this.#client.location ? [{ path, mode, onServer: true }] : []
      if (mode !== 'rw') return [{ path, mode }]
      if (this.#client.location !== local) return [{ path, mode: 'copy' }]
      // The project's own settings may hide files too.
      return [!picked && this.facts.get(path)?.ignoresCase ? { path, mode, orCopy: true } : { path, mode }]
    }),
  )
  readonly hide = $derived.by(() => this.typed.hide)

  /** Whether a folder has something to keep out, which on its disk only a copy can. */
  needsCopy(path: string): boolean {
    const facts = this.facts.get(path)
    if (this.host || !facts?.ignoresCase) return false
    return this.typed.hide.length > 0 || !!facts.keyFiles?.some((file) => !this.typed.letIn.includes(file))
  }

  /** The client of the machine that holds a folder. */
  clientFor(onServer?: boolean): Client {
    return onServer ? this.#client : localClient
  }

  /** The real path of the first folder, once it is known that it can be shared. */
  readonly projectPath = $derived.by(() => {
    const facts = this.facts.get(this.folders[0]?.path ?? '')
    return facts?.refusal ? undefined : facts?.path
  })
  readonly projectHolder = $derived(this.clientFor(this.folders[0]?.onServer))

  /** The files with keys in its folders. */
  get keyFiles(): string[] {
    const seen = this.folders.flatMap(({ path }) => this.facts.get(path)?.keyFiles ?? [])
    return seen.filter((path, at) => seen.indexOf(path) === at)
  }

  /** Those of them that are let in. */
  get show(): string[] {
    return this.keyFiles.filter((path) => this.typed.letIn.includes(path))
  }

  setShown(path: string, shown: boolean) {
    this.typed.letIn = [...this.typed.letIn.filter((other) => other !== path), ...(shown ? [path] : [])]
  }

  async add(path = '', onServer = false): Promise<FolderFacts | undefined> {
    if (!path || this.folders.some((folder) => folder.path === path)) return
    const at = this.#client.location
    const wanted: Wanted = onServer
      ? { path, mode: 'rw', server: at }
      : { path, mode: at === local ? 'rw' : 'copy' }
    this.remove(path)
    this.typed.folders = [...this.typed.folders, wanted]
    return this.#examine(path, onServer)
  }

  async #examine(path: string, onServer?: boolean): Promise<FolderFacts | undefined> {
    this.facts.delete(path)
    // Without the facts a folder can still be shared, and the service checks it then.
    const facts = await sharesApi(this.clientFor(onServer))
      .facts(path)
      .catch(() => undefined)
    if (facts) this.facts.set(path, facts)
    return facts
  }

  addTyped() {
    const path = this.typed.folder.trim().replace(/(?<=[^/])\/+$/, '')
    this.typed.folder = ''
    return this.add(path, this.onServer)
  }

  setMode(path: string, mode: Folder['mode']) {
    this.typed.folders = this.typed.folders.map((folder) =>
      folder.path === path ? { ...folder, mode, picked: true } : folder,
    )
  }

  moveTo(client: Client) {
    this.#client = client
    this.onServer = false
    for (const { path, onServer } of this.folders)
      if (!this.facts.has(path)) void this.#examine(path, onServer)
  }

  remove(path: string) {
    this.typed.folders = this.typed.folders.filter((folder) => folder.path !== path)
  }

  addGlob(glob: string) {
    if (glob && !this.hide.includes(glob)) this.typed.hide = [...this.hide, glob]
    return true
  }

  removeGlob(glob: string) {
    this.typed.hide = this.hide.filter((other) => other !== glob)
  }

  clear() {
    Object.assign(this.typed, { folders: [], hide: [], letIn: [] })
  }
}
