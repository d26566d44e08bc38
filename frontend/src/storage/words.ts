import { tilde } from '../lib/format'
import type { Stored } from './calls'

export const ephemeralHint =
  'Its home folder and all that was installed in it go when it stops or Paddock quits. It stays while a copy holds work that is not applied.'
export const idleHint =
  'It never stops while an agent works, a command runs, a request waits, or somebody types or uses one of its ports.'

export const losses: Record<Stored['kind'], string> = {
  sandbox:
    'Its programs end, and its home folder and all that was installed in it are deleted. Shared folders and their checkpoints stay.',
  workspace:
    'All files in it are deleted, with its checkpoints. This cannot be undone, so save what you want to keep.',
  leftover: 'All files in it are deleted.',
  image: 'Before a new sandbox can start from it, it must be downloaded, prepared or saved again.',
  checkpoints: 'The folder stays as it is, and can no longer be put back to an earlier state.',
  'set-up': 'The next task of this project runs its set-up again. The tasks that are there keep their files.',
  login: 'The agent asks for a login in the next task of this project.',
  engine: 'Paddock stops looking for it. Whatever it left there stays.',
}

export function nameOf(item: Stored, home: string): string {
  return ['checkpoints', 'set-up', 'login'].includes(item.kind) ? tilde(item.name, home) : item.name
}

export function total(items: Stored[]): number {
  return items.reduce((sum, { size }) => sum + size, 0)
}
