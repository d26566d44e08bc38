import { expect, test } from 'vitest'
import { GB, MB } from '../lib/format'
import { outline, raisedCap } from './caps'

test('the newest sample is at the right edge', () => {
  expect(outline([0, 2, 4], 4)).toBe('57,10.0 58,5.0 59,0.0')
  expect(outline([0], 0)).toBe('59,10.0')
})

test('a raised cap is above what is used', () => {
  expect(raisedCap(20.1 * GB, 20 * GB)).toBe(31 * GB)
  expect(raisedCap(200 * MB, 64 * MB)).toBe(320 * MB)
})
