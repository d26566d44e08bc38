import { expect, test } from 'vitest'
import { extend, longestLog, noLog, withLines } from './setup'

test('a log grows within a run, and starts anew with the next', () => {
  const first = extend(noLog, { run: 'a', log: 'one\n', partial: 'tw', next: 4 })
  const second = extend(first, { run: 'a', log: 'two\n', next: 8 })
  expect(second).toMatchObject({ log: 'one\ntwo\n', partial: undefined, next: 8, cut: false })
  expect(extend(second, { run: 'b', log: 'again\n', next: 6 }).log).toBe('again\n')
})

test('a long log keeps its end, and says so from then on', () => {
  const long = extend(noLog, { run: 'a', log: 'x'.repeat(longestLog) + 'end\n', next: 1 })
  expect([long.log.length, long.log.slice(-4), long.cut]).toEqual([longestLog, 'end\n', true])
  const gap = extend(long, { run: 'a', log: 'later\n', next: 2, cut: true })
  expect(extend(gap, { run: 'a', log: '', next: 2 })).toMatchObject({ log: 'later\n', cut: true })
})

test('a suggestion is added once', () => {
  const both = withLines('npm ci\n', 'go mod download')
  expect(both).toBe('npm ci\ngo mod download')
  expect(withLines(both, 'go mod download')).toBe(both)
})
