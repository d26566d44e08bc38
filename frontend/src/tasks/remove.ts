import { clientOf } from '../api/client'
import { toProblem } from '../api/problem'
import type { Sandbox } from '../api/types'
import { sharesApi } from '../shares/calls'

/** Needs no question, since the service refuses while the task holds work that is nowhere else. */
export async function removeTask({ name, location }: Sandbox) {
  try {
    await sharesApi(clientOf(location)).removeSandbox(name, false)
  } catch (thrown) {
    const problem = toProblem(thrown)
    // The next step that it names is the command line's.
    const next =
      'Nothing was removed. Land that work first, or discard it with Remove in the task’s Settings.'
    throw problem.code === 'unapplied' ? { ...problem, next } : problem
  }
}
