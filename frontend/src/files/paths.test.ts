import { expect, test } from 'vitest'
import { rootOf, steps } from './paths'

test('a path belongs to the innermost root, and not to one that only starts alike', () => {
  const roots = ['/', '/a', '/a/b']
  expect(['/a/b/c', '/a/bc', '/ab', '/'].map((path) => rootOf(roots, path))).toEqual(['/a/b', '/a', '/', '/'])
})

test('steps lead from the root to the path', () => {
  expect(steps('/a/b', '/a/b/c d')).toEqual([
    { name: 'b', path: '/a/b' },
    { name: 'c d', path: '/a/b/c d' },
  ])
  expect(steps('/', '/tmp').map(({ path }) => path)).toEqual(['/', '/tmp'])
})
