import type { Machine } from '../api/types'
import { GB, MB } from '../lib/format'

/** What the form is remembered by, on every machine, until it is sent or cancelled. */
export const formKey = 'new-sandbox'

const longestName = 63

/** A free, valid name after the folder's own. */
export function suggestName(folder: string | undefined, taken: string[]): string {
  const own = folder?.split(/[\\/]/).findLast(Boolean) ?? ''
  const base =
    own
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[._-]+|-+$/g, '') || 'sandbox'
  for (let number = 1; ; number++) {
    const suffix = number > 1 ? `-${number}` : ''
    const name = base.slice(0, longestName - suffix.length) + suffix
    if (!taken.includes(name)) return name
  }
}

/** What is wrong with a name, or nothing. */
export function nameFault(name: string, taken: string[]): string | undefined {
  if (!name) return 'Give the sandbox a name.'
  if (!/^[a-z0-9][\w.-]*$/i.test(name))
    return 'Use only letters, digits and . _ - and start with a letter or digit.'
  if (name.length > longestName) return `Use at most ${longestName} characters.`
  if (taken.includes(name)) return `A sandbox called ${name} exists already. Choose another name.`
}

export interface Range {
  min: number
  max: number
  step: number
  initial: number
}

/** A range whose ends and start all lie on a step, inside what the machine allows. */
function range(least: number, most: number, wanted: number, step: number): Range {
  const max = Math.floor(most / step) * step
  const min = Math.min(max, Math.max(step, Math.ceil(least / step) * step))
  return { min, max, step, initial: Math.min(max, Math.max(min, Math.round(wanted / step) * step)) }
}

export const cpuRange = (machine: Machine) => range(0, machine.cpus, machine.defaultCpus, 0.5)
export const memoryRange = (machine: Machine) =>
  range(machine.minMemory, machine.memory, machine.defaultMemory, 256 * MB)
/** Up to what is free, if that is known. A cap that a sandbox has already stays within reach. */
export const diskRange = (machine: Machine, current = 0) =>
  range(GB, Math.max(machine.disk || 2 * machine.defaultDisk, current, GB), machine.defaultDisk, GB)
