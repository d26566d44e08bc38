import { expect, test } from 'vitest'
import { checkpoints } from './examples'
import { timeline } from './timeline'

test('a turn is one moment, measured from its start', () => {
  const moments = timeline(
    checkpoints(
      { kind: 'start' },
      { kind: 'turn-start', turn: 'a', label: 'fix the cart', changed: 7 },
      { kind: 'step', turn: 'a', label: 'Edit', changed: 2 },
      { kind: 'turn-end', turn: 'a', changed: 1 },
    ),
  )
  expect(
    moments.map(({ kind, title, checkpoint, changed }) => [kind, title, checkpoint.id, changed]),
  ).toEqual([
    ['step', 'End of the turn', '3', 0],
    ['step', 'After Edit', '2', 0],
    ['turn', '“fix the cart”', '1', 3],
    ['mark', 'Sandbox started', '0', 0],
  ])
})

test('saves are the person’s, and open no turn', () => {
  const moments = timeline(
    checkpoints(
      { kind: 'start' },
      { kind: 'before-step', turn: 'a', changed: 9 },
      { kind: 'step', turn: 'a', label: 'make', changed: 1 },
    ),
  )
  expect(
    moments.slice(1, 3).map(({ title, checkpoint, changed }) => [title, checkpoint.id, changed]),
  ).toEqual([
    ['Commands: make', '1', 1],
    ['Your saves', '1', 0],
  ])
})

test('commands start from their own sandbox’s checkpoint before them', () => {
  const moments = timeline(
    checkpoints(
      { kind: 'start' },
      { kind: 'start', sandbox: 'other' },
      { kind: 'before-apply', turn: 'apply' },
      { kind: 'step', turn: 'a', label: 'make' },
    ),
  )
  expect(moments.find(({ kind }) => kind === 'turn')).toMatchObject({
    title: 'Commands: make',
    checkpoint: { id: '0' },
  })
})
