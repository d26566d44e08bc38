import { expect, test } from 'vitest'
import type { DiffLine } from './calls'
import { highlight } from './highlight'
import { firstRows, hunksOf } from './rows'

const added = (...texts: string[]) => texts.map((text): DiffLine => ({ kind: 'added', text }))

test('a carriage return shows only where lines differ in it', () => {
  expect(hunksOf({ hunks: [{ lines: added('a\r', 'b\r\r') }] })).toEqual([added('a', 'b\r')])
  expect(hunksOf({ hunks: [{ lines: added('a\r', 'b') }] })).toEqual([added('a\r', 'b')])
})

test('a page ends sooner where lines are long', () => {
  const long = 'x'.repeat(1_000_000)
  expect(firstRows([added('a', 'b'), added('c', 'd'), added('e')], 3)).toEqual([added('a', 'b'), added('c')])
  expect(firstRows([added(long, long, long)], 30)[0]).toHaveLength(2)
})

test('a comment that was removed does not colour the lines that were added', async () => {
  const opener: DiffLine = { kind: 'removed', text: '/* old' }
  const code: DiffLine = { kind: 'added', text: 'return "<b>"' }
  const coloured = await highlight('src/cart.ts', [[opener, code]])
  expect(coloured.get(opener)).toEqual([{ text: '/* old', scope: 'comment' }])
  expect(coloured.get(code)).toEqual([
    { text: 'return', scope: 'keyword' },
    { text: ' ' },
    { text: '"<b>"', scope: 'string' },
  ])
})
