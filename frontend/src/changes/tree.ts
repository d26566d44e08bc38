/** A folder of changed files. What is in it keeps the order of the list. */
export interface Folder<File> {
  folders: Map<string, Folder<File>>
  entries: ({ name: string; file: File } | { name: string; folder: Folder<File> })[]
}

/** A row of the tree: a file, or a folder with any that are alone in it. */
export interface Node<File> {
  path: string
  name: string
  level: number
  file?: File
  expanded?: boolean
}

export function treeOf<File>(files: File[], pathOf: (file: File) => string): Folder<File> {
  const top: Folder<File> = { folders: new Map(), entries: [] }
  for (const file of files) {
    const names = pathOf(file).split('/')
    let parent = top
    for (const name of names.slice(0, -1)) {
      let folder = parent.folders.get(name)
      if (!folder) {
        parent.folders.set(name, (folder = { folders: new Map(), entries: [] }))
        parent.entries.push({ name, folder })
      }
      parent = folder
    }
    parent.entries.push({ name: names.at(-1) ?? '', file })
  }
  return top
}

export function nodesOf<File>(top: Folder<File>, isClosed: (path: string) => boolean): Node<File>[] {
  const nodes: Node<File>[] = []
  const visit = ({ entries }: Folder<File>, above: string, level: number) => {
    for (const entry of entries) {
      if ('file' in entry) {
        nodes.push({ ...entry, path: above + entry.name, level })
        continue
      }
      let { name, folder } = entry
      for (let only; folder.entries.length === 1 && (only = folder.entries[0]) && 'folder' in only;)
        [name, folder] = [`${name}/${only.name}`, only.folder]
      const expanded = !isClosed(above + name)
      nodes.push({ name, path: above + name, level, expanded })
      if (expanded) visit(folder, `${above}${name}/`, level + 1)
    }
  }
  visit(top, '', 1)
  return nodes
}
