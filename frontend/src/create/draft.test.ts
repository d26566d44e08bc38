import { expect, test, vi } from 'vitest'
import type { FolderFacts } from '../shares/calls'
import { Draft } from './draft.svelte'

vi.hoisted(() => {
  vi.stubGlobal('location', { origin: 'http://localhost', hash: '' })
  vi.stubGlobal('window', {})
  vi.stubGlobal('sessionStorage', {})
})

function draftOf(facts: Partial<FolderFacts>) {
  const draft = new Draft()
  draft.typed.folders = [{ path: '/shop', mode: 'rw' }]
  draft.facts.set('/shop', { path: '/shop', private: [], secrets: [], ...facts })
  return draft
}
const keys = { keyFiles: ['/shop/.env'] }

test('a folder with keys on a disk that ignores case is a copy, until they are let in', () => {
  expect(draftOf(keys).folders).toEqual([{ path: '/shop', mode: 'rw' }])
  const draft = draftOf({ ...keys, ignoresCase: true })
  expect(draft.folders[0]?.mode).toBe('copy')
  draft.setShown('/shop/.env', true)
  expect(draft.folders).toEqual([{ path: '/shop', mode: 'rw', orCopy: true }])
  draft.addGlob('*.sqlite')
  expect(draft.folders[0]?.mode).toBe('copy')
})

test('a mode that the person picks stays, and host isolation has no copies', () => {
  const picked = draftOf({ ...keys, ignoresCase: true })
  picked.setMode('/shop', 'rw')
  expect(picked.folders).toEqual([{ path: '/shop', mode: 'rw' }])
  expect(picked.needsCopy('/shop')).toBe(true)

  const onHost = draftOf({ ...keys, ignoresCase: true })
  onHost.host = true
  expect(onHost.folders[0]?.mode).toBe('rw')
})
