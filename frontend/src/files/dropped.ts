import { bridge, type DroppedFile } from '../api/desktop'
import type { Problem } from '../api/types'
import type { Source } from './calls'

/** A file to upload, or with none a folder to make. */
export interface Outgoing {
  relative: string
  file?: Source
  /** Why it cannot be uploaded. */
  skipped?: string
}

export const fromWindow = (all: DroppedFile[]): Outgoing[] =>
  all.map((one) => ({ relative: one.relative, file: one.id ? one : undefined, skipped: one.skipped }))

/** What a browser's picker gave, each folder before its entries. Of a folder it names only the files. */
export function picked(files: File[]): Outgoing[] {
  if (files.length > mostAtOnce) throw tooMany
  const found = new Map<string, Outgoing>()
  for (const file of files) {
    const relative = file.webkitRelativePath || file.name
    for (const { index } of relative.matchAll(/\//g))
      found.set(relative.slice(0, index), { relative: relative.slice(0, index) })
    found.set(relative, { relative, file })
  }
  return [...found.values()]
}

/** WebKitGTK shows a page only the addresses of dragged files. */
export const holdsFiles = ({ dataTransfer }: DragEvent) =>
  Boolean(dataTransfer?.types.some((type) => type === 'Files' || type === 'text/uri-list'))

/** On Linux the window takes a drop, and not the page. */
export const windowTakesDrops = Boolean(bridge) && navigator.userAgent.includes('Linux')

const uploadAreas = new Set<Element>()

/** Whether a drop at that point is an upload. Anywhere else in the window it offers a new sandbox. */
export const takesUploads = (x: number, y: number) =>
  [...uploadAreas].some((area) => area.contains(document.elementFromPoint(x, y)))

/** Reports what the window takes over an element, until the returned function is called. */
export function onWindowDrop(over: Element, take: (outgoing: Promise<Outgoing[]>) => void) {
  uploadAreas.add(over)
  const stop = window.runtime?.EventsOn('dropped', (x, y) => {
    if (!bridge || !windowTakesDrops || !over.contains(document.elementFromPoint(x, y))) return
    take(bridge.Dropped().then(fromWindow))
  })
  return () => {
    uploadAreas.delete(over)
    stop?.()
  }
}

const mostAtOnce = 10_000
const tooMany: Problem = {
  code: 'too_large',
  message: `One upload can hold ${mostAtOnce} files at most.`,
  next: 'Share the folder, or use `paddock files put`.',
}

/** What was dropped, each folder before its entries. It must be called within the event. */
export async function dropped(transfer: DataTransfer): Promise<Outgoing[]> {
  const items = [...transfer.items]
    .filter(({ kind }) => kind === 'file')
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }))
  const found: Outgoing[] = []
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await descend(entry, entry.name, found)
    else if (file) found.push({ relative: file.name, file })
  }
  return found
}

async function descend(entry: FileSystemEntry, relative: string, found: Outgoing[]): Promise<void> {
  if (found.length >= mostAtOnce) throw tooMany
  const unreadable = () => void found.push({ relative, skipped: 'It cannot be read.' })
  if (!entry.isDirectory) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    ).catch(unreadable)
    return void (file && found.push({ relative, file }))
  }
  found.push({ relative })
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    ).catch(unreadable)
    if (!batch?.length) return
    for (const inner of batch) await descend(inner, `${relative}/${inner.name}`, found)
  }
}

/** A file dropped anywhere else would be opened in the app's place, and in the window with its powers. */
export function refuseStrayDrops() {
  for (const type of ['dragover', 'drop'] as const) {
    window.addEventListener(type, (event) => {
      if (event.defaultPrevented || !holdsFiles(event)) return
      event.preventDefault()
      if (event.dataTransfer) event.dataTransfer.dropEffect = 'none'
    })
  }
}
