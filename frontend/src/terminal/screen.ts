import { FitAddon } from '@xterm/addon-fit'
import { Terminal, type ITheme } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { copyText } from '../api/desktop'

const fontSize = 12

/** Cells are measured once, so the font must be there before a screen opens. */
export async function loadFont(): Promise<void> {
  await document.fonts.load(`${fontSize}px "JetBrains Mono"`).catch(() => undefined)
}

/** Opens a terminal that follows its box's size and the colour scheme until it is closed. */
export function openScreen(box: HTMLElement, leave: () => void): { terminal: Terminal; close: () => void } {
  const terminal = new Terminal({
    fontFamily: '"JetBrains Mono", monospace',
    fontSize,
    lineHeight: 1.2,
    scrollback: 10_000,
    // Programs pick their colours for a dark screen.
    minimumContrastRatio: 4.5,
    theme: theme(),
  })
  const fit = new FitAddon()
  terminal.loadAddon(fit)
  // A link's text can belie its target, and the window must never load an agent's page.
  terminal.parser.registerOscHandler(8, () => true)
  terminal.attachCustomKeyEventHandler((event) => !shortcut(terminal, event, leave))
  terminal.open(box)
  fit.fit()

  const resizes = new ResizeObserver(() => fit.fit())
  resizes.observe(box)
  const scheme = matchMedia('(prefers-color-scheme: dark)')
  scheme.onchange = () => (terminal.options.theme = theme())

  return {
    terminal,
    close() {
      scheme.onchange = null
      resizes.disconnect()
      terminal.dispose()
    },
  }
}

function theme(): ITheme {
  const style = getComputedStyle(document.documentElement)
  const colour = (name: string) => style.getPropertyValue(`--${name}`).trim()
  return {
    background: colour('bg'),
    foreground: colour('text'),
    cursor: colour('accent'),
    cursorAccent: colour('bg'),
    selectionBackground: `${colour('accent')}55`,
    red: colour('bad'),
    green: colour('accent'),
    yellow: colour('warn'),
  }
}

/** Acts on the keys that are ours, and reports whether this was one. */
function shortcut(terminal: Terminal, event: KeyboardEvent, leave: () => void): boolean {
  const keys = [
    event.ctrlKey && 'ctrl',
    event.altKey && 'alt',
    event.metaKey && 'meta',
    event.shiftKey && 'shift',
    event.key.toLowerCase(),
  ]
  const act = (action: () => unknown) => {
    event.preventDefault()
    if (event.type === 'keydown') action()
    return true
  }
  const { runtime } = window

  switch (keys.filter(Boolean).join('+')) {
    case 'shift+enter':
      return act(() => terminal.input('\x1b\r'))
    case 'ctrl+shift+c':
      return act(() => terminal.hasSelection() && copyText(terminal.getSelection()))
    case 'ctrl+shift+v':
      // A browser pastes on these keys by itself, and needs no permission for that.
      return runtime ? act(async () => terminal.paste(await runtime.ClipboardGetText())) : true
    case 'f6':
      return act(leave)
    default:
      return false
  }
}
