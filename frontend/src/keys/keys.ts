import type { Secret } from './calls'

export const splitHosts = (text: string) => text.split(/[\s,]+/).filter(Boolean)

export function audience({ limited, sandboxes }: Secret): string {
  return limited ? sandboxes.join(', ') || 'No sandbox' : 'Every sandbox'
}

/** An id made from a preset's or a variable's name, which replaces no stored key. */
export function freeID(name: string, stored: Secret[]): string {
  const words = name.toLowerCase().match(/[a-z0-9]+/g)
  const stem = words?.join('-').slice(0, 50) ?? 'key'
  let id = stem
  for (let n = 2; stored.some((key) => key.id === id); n++) id = `${stem}-${n}`
  return id
}

/** The key that an agent uses in a sandbox: one of the sandbox's own before one for all, then by the order of envs. */
export function keyFor(sandbox: string, envs: string[], stored: Secret[]): Secret | undefined {
  const keys = envs.flatMap((env) => stored.filter((key) => key.env === env))
  return keys.find((key) => key.sandboxes.includes(sandbox)) ?? keys.find((key) => !key.limited)
}

const maxFile = 512 * 1024

/** A file's bytes in base64: the service works out the encoding, and refuses one that is too long. */
export async function encodeFile(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.slice(0, maxFile + 1).arrayBuffer())
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))
}
