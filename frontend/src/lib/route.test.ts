import { expect, test } from 'vitest'
import { parseCredential, parseLocation, parseRoute, projectHref, sandboxHref } from './route'

test('a sandbox’s address leads back to it', () => {
  expect(parseRoute(sandboxHref('a.b', 'activity'))).toEqual({
    page: 'sandbox',
    name: 'a.b',
    tab: 'activity',
  })
  expect(parseRoute('#/sandboxes/new/nonsense')).toEqual({ page: 'sandbox', name: 'new' })
})

test.each(['/home/me/a b/#1 100%?', 'C:\\code\\café'])(
  'the address of the project %s leads back to it',
  (folder) => {
    expect(parseRoute(projectHref(folder, 'box'))).toEqual({ page: 'project', folder })
    expect(parseRoute('#/projects/%E0%A')).toEqual({ page: 'project' })
  },
)

test('an address names its remote', () => {
  const href = sandboxHref('shop', 'files', 'build-box.lan')
  expect([parseLocation(href), parseRoute(href)]).toEqual([
    'build-box.lan',
    { page: 'sandbox', name: 'shop', tab: 'files' },
  ])
  expect(parseLocation('#/sandboxes/on/files')).toBe('local')
})

test.each(['', '#/', '#/sandboxes', '#/nonsense', '#token=x'])('%j is the start page', (hash) => {
  expect(parseRoute(hash)).toEqual({ page: 'start' })
})

test('a credential must be fit for a WebSocket subprotocol', () => {
  expect(parseCredential('#ticket=a-B_1')).toEqual({ kind: 'ticket', value: 'a-B_1' })
  expect(['#token=', '#token=a b', '#/new'].map(parseCredential)).toEqual([undefined, undefined, undefined])
})
