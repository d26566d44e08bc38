import { service } from '../api/service.svelte'
import { sandboxKey } from './storage'

/** A key to remember by: that of a machine's sandbox or, with none named, that of the machine. */
export function scopeKey(location: string, name = ''): string {
  const sandbox = service.whole?.sandboxes.find((it) => it.location === location && it.name === name)
  return sandbox ? sandboxKey(sandbox) : `${location} *`
}
