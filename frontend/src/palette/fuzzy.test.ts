import { expect, test } from 'vitest'
import { rank } from './fuzzy'

const entries = [
  { title: 'rapid-web', about: 'Running' },
  { title: 'api', about: 'Stopped' },
  { title: 'Resources', about: 'api › Settings · caps, memory' },
  { title: 'Resources', about: 'rapid-web › Settings · caps, memory' },
]

test.each([
  ['', [0, 1, 2, 3]],
  ['API', [1, 2, 0, 3]],
  ['rpdwb', [0]],
  [' memory  web ', [3]],
  ['(', []],
])('%j', (typed, want) => expect(rank(entries, typed).map((it) => entries.indexOf(it))).toEqual(want))
