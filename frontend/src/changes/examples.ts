import type { Change, Checkpoint } from './calls'

/** For tests: checkpoints given oldest first, numbered, and listed as the service does. */
export const checkpoints = (...parts: Partial<Checkpoint>[]): Checkpoint[] =>
  parts
    .map((part, index): Checkpoint => ({
      id: String(index),
      time: new Date(index * 1000).toISOString(),
      kind: 'step',
      label: '',
      sandbox: 'shop',
      folders: ['/shop'],
      files: 100,
      changed: 0,
      pinned: false,
      ...part,
    }))
    .reverse()

export const changes = (change: Change['change'], amount: number): Change[] =>
  Array.from({ length: amount }, (_, index) => ({
    folder: '/shop',
    path: `${change}${index}`,
    change,
    risky: false,
    type: 'file',
  }))
