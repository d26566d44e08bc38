import type { Activity } from '../api/types'

/** What the subject of each kind of request is. */
export const subjectLabels: Record<Activity['kind'], string> = {
  command: 'Command',
  file: 'Path',
  network: 'Host',
  url: 'Address',
  tool: 'Tool',
}
