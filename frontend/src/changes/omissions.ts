import type { Schemas } from '../api/types'

/** Why a path is left out of checkpoints, or of a copy. */
export const omissions: Record<Schemas['Unprotected']['reason'], string> = {
  hidden: 'hidden, or holds keys',
  large: 'too large',
  ignored: 'cache, or private dependencies',
  unreadable: 'Paddock may not read it',
  special: 'socket, pipe or device',
}
