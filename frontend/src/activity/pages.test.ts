import { expect, test } from 'vitest'
import type { Activity } from '../api/types'
import { pageSize, readPages } from './pages'

const log = Array.from({ length: 120 }, (_, index) => ({ id: 120 - index }) as Activity)
const read = async (before = Infinity) => log.filter(({ id }) => id < before).slice(0, pageSize)

test('pages join with no gap, and end with the log', async () => {
  expect(await readPages(2, read)).toEqual({ entries: log.slice(0, 100), more: true })
  expect(await readPages(9, read)).toEqual({ entries: log, more: false })
})
