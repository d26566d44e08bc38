import { expect, test } from 'vitest'
import type { DiffLine } from './calls'
import { highlight } from './highlight'
import { changedWords, markTokens, pairsOf } from './pairs'
import { gapsOf, hunksOf, linesIn } from './rows'

const added = (...texts: string[]) => texts.map((text): DiffLine => ({ kind: 'added', text }))

test('a carriage return shows only where lines differ in it', () => {
  expect(hunksOf({ hunks: [{ lines: added('a\r', 'b\r\r') }] })).toEqual([added('a', 'b\r')])
  expect(hunksOf({ hunks: [{ lines: added('a\r', 'b') }] })).toEqual([added('a\r', 'b')])
})

test('the lines between hunks have their numbers on both sides', () => {
  const whole = ['a\n', 'new\n', 'b\n', 'c\n', 'd\n', 'e']
  const hunks = [
    { lines: [{ kind: 'added', new: 2, text: 'new' }] as DiffLine[] },
    { lines: [{ kind: 'same', old: 4, new: 5, text: 'd' }] as DiffLine[] },
  ]
  const lines = gapsOf({ hunks }, whole.length).map((gap) => linesIn(gap, whole))
  expect(lines.map((gap) => gap.map((line) => `${line.old} ${line.new} ${line.text}`))).toEqual([
    ['1 1 a'],
    ['2 3 b', '3 4 c'],
    ['5 6 e'],
  ])
})

test('a line is paired with the one that it became, and only the changed words are marked', () => {
  const old: DiffLine = { kind: 'removed', text: '  return sum' }
  const [other, now] = added('  const off = discount(cart)', '  return sum - off') as [DiffLine, DiffLine]
  expect(pairsOf([old, other, now])).toEqual([
    [undefined, other],
    [old, now],
  ])
  const tokens = [{ text: '  return', scope: 'keyword' }, { text: ' sum - off' }]
  expect(markTokens(tokens, changedWords(now, old))).toEqual([
    { text: '  return', scope: 'keyword', changed: false },
    { text: ' sum', changed: false },
    { text: ' - off', changed: true },
  ])
  expect([changedWords(old, now), changedWords(other, old)]).toEqual([[], []])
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
