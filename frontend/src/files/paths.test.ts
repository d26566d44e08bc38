import { expect, test } from 'vitest'
import { placeOf, steps } from './paths'

test('a path belongs to the innermost place, and not to one that only starts alike', () => {
  const places = ['/', '/a', '/a/b']
  expect(['/a/b/c', '/a/bc', '/ab', '/'].map((path) => placeOf(places, path))).toEqual([
    '/a/b',
    '/a',
    '/',
    '/',
  ])
})

test('steps lead from the place to the path', () => {
  expect(steps('/a/b', '/a/b/c d')).toEqual([
    { name: 'b', path: '/a/b' },
    { name: 'c d', path: '/a/b/c d' },
  ])
  expect(steps('/', '/tmp').map(({ path }) => path)).toEqual(['/', '/tmp'])
})
