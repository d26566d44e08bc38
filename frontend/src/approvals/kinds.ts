import type { Approval } from '../api/types'

/** What the subject of each kind of request is. */
export const subjectLabels: Record<Approval['kind'], string> = {
  command: 'Command',
  file: 'Path',
  network: 'Host',
  url: 'Address',
}
