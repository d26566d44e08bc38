import { history, keyOf, keysUpFrom, placeOf, type Undone, type UndoStep } from './calls'

/** Undoes an undo. It asks nothing, so it leaves alone all that has been edited since. */
export async function takeBack(name: string, { before, done }: Undone): Promise<Undone> {
  const checkpoints = await history.checkpoints(name)
  const at = checkpoints.findIndex(({ id }) => id === before)
  const after = checkpoints[at - 1]
  if (after?.kind !== 'after-undo')
    throw {
      code: 'not_found',
      message: 'A checkpoint of that undo is gone, so it cannot be taken back in one step.',
      next: 'Choose a checkpoint in the timeline, and put the folder back as it was then.',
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
  // A plan with no paths would cover the whole folder.
  if (!untouched.length) return { done: [], kept }
  const plan = await history.plan(name, { to: before, paths: untouched.map(placeOf) })
  const undone = await history.undo(name, plan.id)
  return { ...undone, kept: [...kept, ...undone.kept] }
}
