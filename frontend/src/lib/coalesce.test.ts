import { expect, onTestFinished, test, vi } from 'vitest'
import { coalesce } from './coalesce'

test('a burst runs once at its start and once after it', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const work = vi.fn(async () => {})
  const ask = coalesce(work, 100)
  for (let call = 0; call < 20; call++) ask()
  expect(work).toHaveBeenCalledTimes(1)
  await vi.runAllTimersAsync()
  expect(work).toHaveBeenCalledTimes(2)
})
