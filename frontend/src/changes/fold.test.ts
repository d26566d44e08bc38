import { expect, test } from 'vitest'
import { foldIgnored, type Foldable } from './fold'

test('a build is folded away, but no risky file in silence', () => {
  const packages = Array.from({ length: 30 }, (_, index) => ({
    path: `dist/${index}/package.json`,
    ignored: true,
    risky: true,
  }))
  const { rest, summary } = foldIgnored<Foldable>(
    [
      { path: 'main.go' },
      { path: 'data.db', ignored: true, deleted: true },
      ...packages,
      { path: 'z/.envrc', ignored: true, risky: true },
    ],
    (facts) => facts,
  )
  expect([rest.length, rest[0]?.path, rest.at(-1)?.path]).toEqual([11, 'main.go', 'z/.envrc'])
  expect(summary).toBe('22 that git ignores · 1 deletion · 21 can run code')
})
