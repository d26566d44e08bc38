import type { Change, Changes, Checkpoint } from './calls'

/** A mass deletion that has not been made good. */
export interface Loss {
  from: Checkpoint
  gone: Change[]
  /** Where the project was deleted and begun anew, the files that the sandbox wrote in the place of others. */
  replaced: Change[]
  /** How many more paths are gone that no checkpoint holds. */
  unprotected: number
}

const manyFiles = 50
// After so many turns on what is left, the deletion was meant.
const turnsOfGrace = 5

/** What is gone, if that is a repository, many files or half of all. Files that only moved are no loss. */
export function lossIn({ since, changes }: Changes): Loss | undefined {
  const deleted = changes.filter(({ change, historyLost }) => change === 'deleted' || historyLost)
  const gone = deleted.filter(({ unprotected }) => !unprotected)
  const files = (list: Change[]) => list.filter(({ type }) => type === 'file' || type === 'link').length
  const fewer = files(gone) - files(changes.filter(({ change }) => change === 'added'))
  // A pin tells of half of one folder among several.
  const half = 2 * fewer >= (since?.files ?? 0) || (since?.pinned && since.folders.length > 1)
  const mass = fewer >= manyFiles || (fewer > 1 && half)
  const history = gone.some(({ path, type }) => type === 'git' && (path === '.git' || path === '.'))
  if (!since || !(mass || history)) return undefined
  const anew = history && 2 * files(gone) >= since.files
  const replaced = changes.filter(
    (one) => anew && one.change === 'modified' && one.type !== 'git' && !one.by && !one.unprotected,
  )
  return { from: since, gone, replaced, unprotected: deleted.length - gone.length }
}

/** The fullest checkpoint before the last mass deletion, unless an undo has brought as much back. */
export function beforeDeletion(newestFirst: Checkpoint[]): Checkpoint | undefined {
  const pins = newestFirst.flatMap((checkpoint, index) =>
    checkpoint.pinned && checkpoint.kind !== 'before-undo'
      ? [{ checkpoint, turn: newestFirst[index - 1]?.turn }]
      : [],
  )
  const [last] = pins
  if (!last) return undefined
  const fullest = pins
    .filter(({ turn }) => turn && turn === last.turn)
    .reduce((best, pin) => (pin.checkpoint.files > best.checkpoint.files ? pin : best), last).checkpoint
  const later = newestFirst.slice(0, newestFirst.indexOf(last.checkpoint))
  if (new Set(later.flatMap(({ turn }) => turn ?? [])).size > turnsOfGrace) return undefined
  return later.some(({ kind, files }) => kind === 'after-undo' && files >= fullest.files)
    ? undefined
    : fullest
}

/** Looks for the newest state that still had the files. A later turn does not hide their loss. */
export async function findLoss(
  checkpoints: Checkpoint[],
  lastTurn: Changes,
  changesSince: (id: string) => Promise<Changes>,
  dismissed: (id: string) => boolean,
): Promise<Loss | undefined> {
  const listed = lossIn(lastTurn)
  const own = checkpoints.filter(({ kind }) => kind !== 'before-apply')
  // A deletion that no checkpoint has recorded yet is measured from the newest.
  for (const from of [listed && own[0], beforeDeletion(own), listed?.from]) {
    if (!from) continue
    if (dismissed(from.id)) return undefined
    const loss = from.id === lastTurn.since?.id ? listed : lossIn(await changesSince(from.id))
    if (loss) return loss
  }
}
