import type { State } from '../api/types'
import { arrange, type Project } from '../tasks/projects'

interface Named {
  name: string
  location: string
}

/** The sandbox above or below one in the sidebar, round the ends. From none, it is the first or the last. */
export function neighbour(
  whole: Pick<State, 'sandboxes' | 'remotes'>,
  from: Named | undefined,
  by: 1 | -1,
  opened: Project[] = [],
) {
  const { projects, rest } = arrange(whole, opened)
  const listed = [...projects.flatMap(({ sandboxes }) => sandboxes), ...rest]
  const at = listed.findIndex(({ name, location }) => name === from?.name && location === from.location)
  return listed.at((at < 0 ? Math.min(by, 0) : at + by) % listed.length)
}
