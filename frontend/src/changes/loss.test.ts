import { expect, test } from 'vitest'
import type { Change } from './calls'
import { changes, checkpoints } from './examples'
import { beforeDeletion, findLoss, lossIn } from './loss'

const git: Change = { folder: '/shop', path: '.git', change: 'deleted', risky: false, type: 'git' }

test.each([
  ['many files', 1000, changes('deleted', 50), true],
  ['a few of many', 1000, changes('deleted', 49), false],
  ['half of all', 6, changes('deleted', 3), true],
  ['one of two', 2, changes('deleted', 1), false],
  ['a moved folder', 100, [...changes('deleted', 80), ...changes('added', 80)], false],
  ['the repository alone', 1000, [git], true],
  [
    'a repository that was replaced',
    1000,
    [{ ...git, change: 'modified', historyLost: true } as const],
    true,
  ],
  ['a commit', 1000, [{ ...git, change: 'modified', refs: 'branch main moved' } as const], false],
])('a loss or not: %s', (_, files, changes, isLoss) => {
  expect(lossIn({ since: checkpoints({ files })[0], changes }) !== undefined).toBe(isLoss)
})

test('a deletion in several steps is measured from before the first', () => {
  const list = checkpoints(
    { pinned: true, files: 900 },
    { turn: 'old', files: 200, pinned: true },
    { turn: 'new', files: 100, pinned: true },
    { turn: 'new', files: 0 },
  )
  expect(beforeDeletion(list)?.id).toBe('1')
})

test('a deletion that was undone, or that an undo made, is no loss', () => {
  expect(beforeDeletion(checkpoints({ pinned: true }, { files: 0 }, { kind: 'after-undo' }))).toBeUndefined()
  expect(
    beforeDeletion(checkpoints({ kind: 'before-undo', pinned: true }, { kind: 'after-undo', files: 0 })),
  ).toBeUndefined()
})

test('a later turn does not hide a loss, but the person can', async () => {
  const list = checkpoints({ pinned: true }, { files: 0, turn: 'a' }, { files: 1, turn: 'b' })
  const lastTurn = { since: list[1], changes: changes('added', 1) }
  const since = async (id: string) => ({
    since: list.find((one) => one.id === id),
    changes: changes('deleted', 100),
  })
  expect((await findLoss(list, lastTurn, since, () => false))?.from.id).toBe('0')
  expect(await findLoss(list, lastTurn, since, (id) => id === '0')).toBeUndefined()
})
