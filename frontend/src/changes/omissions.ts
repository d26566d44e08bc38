import type { Schemas } from '../api/types'

/** Why a path is left out of checkpoints, or of a copy. */
export const omissions: Record<Schemas['Unprotected']['reason'], string> = {
  hidden: 'hidden from the sandbox',
  large: 'too large',
  ignored: 'dependency or build folder that git ignores',
  unreadable: 'Paddock may not read it',
  special: 'socket, pipe or device',
}
