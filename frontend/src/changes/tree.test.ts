import { expect, test } from 'vitest'
import { nodesOf, treeOf } from './tree'

test('a folder that holds only another shares its row, and a closed one hides its files', () => {
  const tree = treeOf(['a', 'a/b/c/one', 'a/b/two', 'top', 'a/b/.git'], (path) => path)
  const rows = (closed: string) =>
    nodesOf(tree, (path) => path === closed).map(({ level, name }) => `${level} ${name}`)
  expect(rows('')).toEqual(['1 a', '1 a/b', '2 c', '3 one', '2 two', '2 .git', '1 top'])
  expect(rows('a/b')).toEqual(['1 a', '1 a/b', '1 top'])
})
