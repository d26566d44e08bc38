import { expect, test } from 'vitest'
import { GB, MB } from '../lib/format'
import { cpuRange, diskRange, memoryRange, nameFault, suggestName } from './form'

test.each([
  ['~/code/shop/', [], 'shop'],
  ['C:\\code\\My Café', [], 'My-Cafe'],
  ['/x/.config', [], 'config'],
  ['/x/日本', [], 'sandbox'],
  [undefined, ['sandbox', 'sandbox-2'], 'sandbox-3'],
  ['a'.repeat(80), ['a'.repeat(63)], `${'a'.repeat(61)}-2`],
])('suggests a valid name for %s', (folder, taken, want) => {
  expect(suggestName(folder, taken)).toBe(want)
  expect(nameFault(want, taken)).toBeUndefined()
})

test.each(['', 'a b', 'a/b', '..', '-x', 'a'.repeat(64), 'taken'])('refuses the name %j', (name) => {
  expect(nameFault(name, ['taken'])).toBeDefined()
})

test('sliders stay inside the machine', () => {
  const machine = {
    cpus: 2,
    memory: 3.9 * GB,
    minMemory: 300 * MB,
    defaultCpus: 4,
    defaultMemory: 3.9 * GB,
    disk: 80.5 * GB,
    defaultDisk: 20 * GB,
  }
  expect(cpuRange(machine)).toMatchObject({ min: 0.5, max: 2, initial: 2 })
  expect(diskRange(machine)).toMatchObject({ min: GB, max: 80 * GB, initial: 20 * GB })
  expect(diskRange({ ...machine, disk: 9.5 * GB })).toMatchObject({ max: 9 * GB, initial: 9 * GB })
  expect(memoryRange(machine)).toMatchObject({ min: 512 * MB, max: 3.75 * GB, initial: 3.75 * GB })
})
