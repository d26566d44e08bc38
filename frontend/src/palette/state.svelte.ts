import { keysOf } from '../terminal/keys'

export const palette = $state({ open: false })

const onMac = navigator.userAgent.includes('Mac')

/** The keys that work everywhere. */
export const paletteKeys = onMac ? '⌘K' : 'Ctrl+Shift+P'

/** Ctrl+K belongs to a terminal's program, and on macOS to every text field. */
export function asksForPalette(event: KeyboardEvent): boolean {
  const keys = keysOf(event)
  if (keys === (onMac ? 'meta+k' : 'ctrl+shift+p')) return true
  return keys === 'ctrl+k' && !onMac && !(event.target instanceof Element && event.target.closest('.xterm'))
}
