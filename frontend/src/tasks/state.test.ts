import { expect, test } from 'vitest'
import type { Approval } from '../api/types'
import type { TaskSandbox } from './calls'
import { arrange } from './projects'
import { standing, stateOf } from './state'

const [early, late] = ['2026-01-01T10:00:00Z', '2026-01-01T11:00:00Z']
const made = (task: object, rest: object = {}) =>
  ({
    name: 'cart',
    location: 'local',
    state: 'running',
    folders: [{ path: '/code/shop' }],
    task: { base: 'main', start: 'abcdef0123', tree: 'b', ...task },
    ...rest,
  }) as TaskSandbox
const failed = (since: string) => ({ agentStatus: { state: 'finished', outcome: 'failed', since } })
const landed = { into: 'main', tree: 'b', time: late }

test.each([
  ['Starting', made({}, { state: 'preparing' })],
  ['Set-up failed', made({}, { setup: { state: 'failed', holdsAgent: true } })],
  ['Working', made({ landed }, { agentStatus: { state: 'working' } })],
  [
    'Ready to review',
    made({ unlanded: true, files: 1 }, { state: 'stopped', agentStatus: { state: 'working' } }),
  ],
  ['Ready to review', made({ unlanded: true, files: 1, landed })],
  ['In conflict', made({ unlanded: true, conflicts: ['a'] })],
  ['Failed', made({ landed: { ...landed, time: early } }, failed(late))],
  ['Landed on main', made({ landed }, failed(early))],
  ['Landed on main', made({ landed, pushed: { remote: 'origin', tree: 'b', time: late } })],
  [
    'Pushed to origin',
    made({ landed: { ...landed, tree: 'a' }, pushed: { remote: 'origin', tree: 'b', time: late } }),
  ],
  ['Counting changes', made({ counting: true }, { agentStatus: { state: 'finished', outcome: 'done' } })],
  ['Finished with no changes', made({}, { agentStatus: { state: 'finished', outcome: 'done' } })],
])('a task reads %s', (label, sandbox) => expect(stateOf(sandbox, []).label).toBe(label))

test('a card counts only for the sandbox on its own machine', () => {
  const phases = ['local', 'box'].map(
    (location) => stateOf(made({}), [{ sandbox: 'cart', location } as Approval]).phase,
  )
  expect(phases).toEqual(['asking', 'idle'])
})

test('a task says where it stands', () => {
  expect(
    [{ ahead: 2, behind: 1 }, { behind: 1 }, { base: '', uncommitted: true }].map((it) => standing(made(it))),
  ).toEqual([
    '2 commits ahead of main, 1 behind',
    '1 commit behind main',
    'level with abcdef01, with uncommitted work',
  ])
})

test('a project has the copies that were sent to a remote, and not that remote’s own folder', () => {
  const sandboxes = [
    made({}),
    made({}, { name: 'sent', location: 'box', folders: [{ path: '/code/shop', sent: 'id' }] }),
    made({}, { name: 'theirs', location: 'box' }),
    made({}, { name: 'alone', task: undefined, folders: [{ path: '/code/notes' }] }),
  ]
  const { projects, rest } = arrange({ sandboxes }, [{ folder: '/code/blog', holder: 'local' }])
  expect(
    projects.map(({ name, holder, sandboxes }) => [name, holder, ...sandboxes.map((it) => it.name)]),
  ).toEqual([
    ['blog', 'local'],
    ['shop', 'local', 'cart', 'sent'],
    ['shop', 'box', 'theirs'],
  ])
  expect(rest.map(({ name }) => name)).toEqual(['alone'])
})
