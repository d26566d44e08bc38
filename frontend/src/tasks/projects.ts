import type { Sandbox, State } from '../api/types'
import { byName } from '../lib/format'

/** A folder, and the machine that holds it. Its sandboxes may run on others. */
export interface Project {
  folder: string
  holder: string
}

export interface Group extends Project {
  name: string
  sandboxes: Sandbox[]
}

export const keyOf = ({ holder, folder }: Project) => `${holder} ${folder}`
export const nameOf = ({ folder }: Project) => folder.split(/[\\/]/).findLast(Boolean) ?? folder

/** That of a sandbox's first folder. It has an empty folder if there is none. */
export function projectOf({ folders: [first], location }: Sandbox): Project {
  return { folder: first?.path ?? '', holder: first?.sent ? 'local' : location }
}

/**
 * Sorts sandboxes as the sidebar lists them. A folder is a project once it has a task or two sandboxes, or has been
 * opened as one. The rest go by machine, this computer first.
 */
export function arrange(whole: Pick<State, 'sandboxes' | 'remotes'>, opened: Project[]) {
  const rank = ({ location }: Sandbox) => (whole.remotes ?? []).findIndex(({ name }) => name === location)
  const sorted = whole.sandboxes.toSorted((a, b) => rank(a) - rank(b) || byName(a, b))
  const groups = new Map<string, Group>()
  const groupOf = (project: Project) => {
    const group = groups.get(keyOf(project)) ?? { ...project, name: nameOf(project), sandboxes: [] }
    groups.set(keyOf(project), group)
    return group
  }
  const kept = opened.map(groupOf)
  for (const sandbox of sorted) groupOf(projectOf(sandbox)).sandboxes.push(sandbox)
  const projects = [...groups.values()]
    .filter((it) => it.folder && (kept.includes(it) || it.sandboxes.length > 1 || it.sandboxes[0]?.task))
    .sort(byName)
  const grouped = new Set(projects.flatMap(({ sandboxes }) => sandboxes))
  return { projects, rest: sorted.filter((sandbox) => !grouped.has(sandbox)) }
}
