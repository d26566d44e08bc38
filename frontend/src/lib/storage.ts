import { bridge } from '../api/desktop'
import type { Sandbox } from '../api/types'

// The window's origin is its own. In a browser, another program may get the port later, and read what was left.
export const storage = bridge ? localStorage : sessionStorage

const largest = 1 << 20

/** Stores a value as JSON, and says whether there was room for it. */
export function save(name: string, value: unknown): boolean {
  storage.removeItem(name)
  if (value === undefined) return true
  const json = JSON.stringify(value)
  if (json.length > largest) return false
  try {
    storage.setItem(name, json)
    return true
  } catch {
    return false
  }
}

const machineKey = (location: string) => `sandbox/${location}/`

/** Names a sandbox apart from a later namesake. */
export const sandboxKey = ({ location, name, createdAt }: Sandbox) =>
  `${machineKey(location)}${name}/${createdAt}`

/** Frees what was stored for sandboxes that are gone. It takes all of one machine's. */
export function forgetAllBut(sandboxes: Sandbox[]) {
  if (!sandboxes[0]) return
  const machine = machineKey(sandboxes[0].location)
  const alive = sandboxes.map(sandboxKey)
  for (const name of Object.keys(storage))
    if (name.includes(machine) && !alive.some((key) => name.includes(key))) storage.removeItem(name)
}
