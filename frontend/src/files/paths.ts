export const join = (folder: string, name: string) => `${folder === '/' ? '' : folder}/${name}`

export const within = (folder: string, path: string) => `${path}/`.startsWith(join(folder, ''))

/** The innermost of the roots that holds a path. */
export function rootOf(roots: string[], path: string): string {
  return roots.filter((root) => within(root, path)).sort((a, b) => b.length - a.length)[0] ?? '/'
}

/** The steps from a root down to a path, the root itself first. */
export function steps(root: string, path: string): { name: string; path: string }[] {
  const found = [{ name: root.split('/').at(-1) || '/', path: root }]
  for (const name of path.slice(root.length).split('/').filter(Boolean))
    found.push({ name, path: join(found.at(-1)?.path ?? root, name) })
  return found
}
