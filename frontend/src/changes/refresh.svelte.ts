import { untrack } from 'svelte'
import { service } from '../api/service.svelte'
import type { Sandbox } from '../api/types'
import { coalesce } from '../lib/coalesce'

const shortestPause = 3000
// A look at a large folder holds up the agent's checkpoints, so it gets a small share of the time.
const pausePerLook = 20

/**
 * Keeps a component's data fresh, and returns what refreshes it at once. No event tells of an edit
 * between two checkpoints, so it also looks when the window gets the focus, and now and then.
 */
export function keepFresh(sandbox: () => Sandbox, look: () => Promise<unknown>): () => void {
  const news = $derived(`${service.epoch} ${sandbox().history.revision} ${sandbox().state}`)
  let timer: number | undefined
  let shown = true

  const refresh = coalesce(async () => {
    clearTimeout(timer)
    if (!shown) return
    const began = performance.now()
    await look()
    if (shown) later(Math.max(shortestPause, pausePerLook * (performance.now() - began)))
  }, 100)

  function later(pause: number) {
    timer = window.setTimeout(() => {
      if (!document.hidden && service.online && sandbox().state === 'running') refresh()
      else later(pause)
    }, pause)
  }

  $effect(() => {
    void news
    untrack(refresh)
  })
  $effect(() => {
    window.addEventListener('focus', refresh)
    return () => {
      shown = false
      clearTimeout(timer)
      window.removeEventListener('focus', refresh)
    }
  })
  return refresh
}

/** The old value where the new one says the same, so that nothing is drawn again. */
export const unlessSame = <T>(old: T | undefined, fresh: T): T =>
  old !== undefined && JSON.stringify(old) === JSON.stringify(fresh) ? old : fresh
