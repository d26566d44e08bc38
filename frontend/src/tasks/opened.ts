import { Stored } from '../lib/stored.svelte'
import { keyOf, type Project } from './projects'

const list = new Stored<Project[]>('projects', [])
const folded = new Stored<string[]>('folded projects', [])

/** The projects that stay in the sidebar with no task. */
export const opened = {
  get all() {
    return list.value
  },
  add({ folder, holder }: Project) {
    if (!list.value.some((it) => keyOf(it) === keyOf({ folder, holder })))
      list.value = [...list.value, { folder, holder }]
  },
  remove(project: Project) {
    list.value = list.value.filter((it) => keyOf(it) !== keyOf(project))
  },
  isFolded: (project: Project) => folded.value.includes(keyOf(project)),
  fold(project: Project, wanted: boolean) {
    folded.value = [
      ...folded.value.filter((key) => key !== keyOf(project)),
      ...(wanted ? [keyOf(project)] : []),
    ]
  },
}
