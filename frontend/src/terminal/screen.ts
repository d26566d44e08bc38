import { FitAddon } from '@xterm/addon-fit'
import { Terminal, type ITheme } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { copyText } from '../api/desktop'
import './symbols.css'

const fontSize = 13
const fontFamily = '"JetBrains Mono", "Terminal Boxes", "Terminal Symbols", "Terminal Shapes", monospace'

/** Dark in both colour schemes, since programs pick their colours for a dark screen. */
export const theme = {
  background: '#101211',
  foreground: '#e8ebe7',
  cursor: '#5fc492',
  cursorAccent: '#101211',
  selectionBackground: '#5fc49255',
  red: '#f08a7e',
  green: '#5fc492',
  yellow: '#edbb5a',
} satisfies ITheme

/** Characters are measured once, so every font must be there before a screen opens. */
export async function loadFont(): Promise<void> {
  await document.fonts.load(`${fontSize}px ${fontFamily}`, 'a─⎿').catch(() => undefined)
}

/** Opens a terminal that follows its box's size until it is closed. */
export function openScreen(box: HTMLElement, leave: () => void): { terminal: Terminal; close: () => void } {
  const terminal = new Terminal({
    fontFamily,
    fontSize,
    scrollback: 10_000,
    minimumContrastRatio: 4.5,
    theme,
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

  return {
    terminal,
    close() {
      resizes.disconnect()
      terminal.dispose()
    },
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
