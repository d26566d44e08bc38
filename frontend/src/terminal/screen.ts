import { FitAddon } from '@xterm/addon-fit'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal, type ITheme } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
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

/** Opens a terminal that follows its element's size until it is closed. */
export function openScreen(element: HTMLElement): { terminal: Terminal; close: () => void } {
  const terminal = new Terminal({
    fontFamily,
    fontSize,
    scrollback: 10_000,
    minimumContrastRatio: 4.5,
    macOptionClickForcesSelection: true,
    allowProposedApi: true, // for the widths and for marking what is found
    theme,
  })
  const fit = new FitAddon()
  terminal.loadAddon(fit)
  // Programs count an emoji as two cells.
  terminal.loadAddon(new Unicode11Addon())
  terminal.unicode.activeVersion = '11'
  // A link's text can belie its target, so only addresses that are written out can be clicked.
  terminal.parser.registerOscHandler(8, () => true)
  terminal.open(element)
  fit.fit()

  const resizes = new ResizeObserver(() => fit.fit())
  resizes.observe(element)

  return {
    terminal,
    close() {
      resizes.disconnect()
      terminal.dispose()
    },
  }
}
