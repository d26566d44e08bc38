import { expect, test } from 'vitest'
import { firstFew, within } from './words'

test.each([
  ['/a/shop', '/a/shop/web/node_modules', 'web/node_modules'],
  ['C:\\shop', 'C:\\shop\\.venv', '.venv'],
  ['/a/shop', '/a/shop-2/.venv', '/a/shop-2/.venv'],
])('from %s, %s is %s', (folder, path, want) => {
  expect(within(folder, path)).toBe(want)
})

test('a long list says how much it leaves out', () => {
  expect(firstFew(['a', 'b'], 2)).toBe('a, b')
  expect(firstFew(['a', 'b', 'c'], 2, 150)).toBe('a, b and 148 more')
})
