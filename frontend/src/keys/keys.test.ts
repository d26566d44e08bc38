import { expect, test } from 'vitest'
import type { Secret } from './calls'
import { encodeFile, freeID, keyFor } from './keys'

function key(id: string, env: string, sandboxes?: string[]): Secret {
  return { id, env, hosts: [], limited: !!sandboxes, sandboxes: sandboxes ?? [] }
}

test('a new id replaces no key', () => {
  expect(freeID('_STRIPE_KEY', [])).toBe('stripe-key')
  expect(freeID('github', [key('github', 'A'), key('github-2', 'B')])).toBe('github-3')
  expect(freeID('__', [])).toBe('key')
})

test('an agent uses the sandbox’s own key before one for all', () => {
  const stored = [key('token', 'TOKEN'), key('own', 'TOKEN', ['blog']), key('key', 'KEY', ['shop'])]
  const used = (sandbox: string) => keyFor(sandbox, ['KEY', 'TOKEN'], stored)?.id
  expect(['shop', 'blog', 'other'].map(used)).toEqual(['key', 'own', 'token'])
  expect(keyFor('other', ['KEY'], stored)).toBeUndefined()
})

test('a file is sent byte for byte', async () => {
  expect(await encodeFile(new Blob([new Uint8Array([0xff, 0xfe, 0x41, 0])]))).toBe('//5BAA==')
})
