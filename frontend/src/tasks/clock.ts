import { createSubscriber } from 'svelte/reactivity'
import { duration } from '../lib/format'

const tick = createSubscriber((update) => {
  const timer = setInterval(update, 20_000)
  return () => clearInterval(timer)
})

/** The time since then, which keeps itself up to date. It is empty in the first minute. */
export function elapsed(since: string): string {
  tick()
  const seconds = (Date.now() - Date.parse(since)) / 1000
  return seconds >= 60 ? duration(seconds) : ''
}
