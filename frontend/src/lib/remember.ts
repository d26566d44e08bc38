import { SvelteMap } from 'svelte/reactivity'
import type { Sandbox } from '../api/types'
import { sandboxKey, save, storage } from './storage'

/** Keeps one value for each sandbox while the page lasts. */
export function perSandbox<T>(make: (sandbox: Sandbox) => T): (sandbox: Sandbox) => T {
  const kept: Record<string, T> = {}
  return (sandbox) => (kept[sandboxKey(sandbox)] ??= make(sandbox))
}

const prefix = 'paddock.draft '
const values = new SvelteMap<string, unknown>(
  Object.entries<string>(storage)
    .filter(([name]) => name.startsWith(prefix))
    .map(([name, json]) => [name, JSON.parse(json)]),
)

/**
 * Reactive fields that outlast their component and a reload, shared by all who name the same key.
 * A field holds plain JSON and is assigned whole. Unstored fields, which every secret must be, stay in memory.
 */
export function remember<T extends object>(
  key: string | (() => string),
  initial: T,
  unstored: (keyof T)[] | 'all' = [],
): T {
  const nameOf = (field: string | symbol) =>
    `${prefix}${typeof key === 'string' ? key : key()} ${String(field)}`
  return new Proxy(initial, {
    get: (_, field) => values.get(nameOf(field)) ?? initial[field as keyof T],
    set(_, field, value) {
      values.set(nameOf(field), value)
      if (unstored !== 'all' && !unstored.includes(field as keyof T)) save(nameOf(field), value)
      return true
    },
  })
}

/** Puts back the initial values under a key, and under the keys that go on from it after a space. */
export function forget(key: string) {
  for (const name of [...values.keys()].filter((name) => name.startsWith(`${prefix}${key} `))) {
    values.delete(name)
    storage.removeItem(name)
  }
}
