import type { Client } from '../api/client'
import { historyApi, keyOf, keysUpFrom, sharedPathOf } from './calls'
import type { Checkpoint, SharedPath, Undone, UndoStep } from './calls'

/**
 * Undoes an undo. It asks nothing, so it leaves alone all that has been edited since.
 * Where no checkpoint tells what that is, it hands over to review.
 */
export async function takeBack(
  client: Client,
  name: string,
  { before, done }: Undone,
  review: (from: Checkpoint, paths: SharedPath[]) => void,
): Promise<Undone | undefined> {
  const history = historyApi(client)
  const checkpoints = await history.checkpoints(name)
  const at = checkpoints.findIndex(({ id }) => id === before)
  const [from, after] = [checkpoints[at], checkpoints[at - 1]]
  if (!from)
    throw {
      code: 'not_found',
      message: 'The checkpoint before that undo is gone.',
      next: 'Choose another in the timeline.',
    }
  if (after?.kind !== 'after-undo') {
    review(from, done.map(sharedPathOf))
    return undefined
  }

  const edited = new Set((await history.changes(name, after.id)).changes.flatMap(keysUpFrom))
  const untouched = done.filter((step) => !edited.has(keyOf(step)))
  const kept = done
    .filter((step) => edited.has(keyOf(step)))
    .map((step): UndoStep => ({
      ...step,
      status: 'conflict',
      reason: 'It has changed since the undo.',
    }))
  // A plan with no paths would include the whole folder.
  if (!untouched.length) return { done: [], kept }
  const plan = await history.plan(name, { to: before, paths: untouched.map(sharedPathOf) })
  const undone = await history.undo(name, plan.id)
  return { ...undone, kept: [...kept, ...undone.kept] }
}
