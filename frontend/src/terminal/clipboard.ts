import type { Terminal } from '@xterm/xterm'
import type { Client } from '../api/client'
import { bridge } from '../api/desktop'
import type { Problem } from '../api/types'
import { terminalApi } from './calls'

const MB = 1 << 20
const mostText = 4 * MB
const mostImage = 20 * MB

const tooLarge = (what: string, most: number): Problem => ({
  code: 'too_large',
  message: `${what} can hold ${most / MB} MB at most.`,
  next: 'Add it as a file, in the Files tab.',
})

/** What the person pasted. Text wins, since a spreadsheet's cells come with a picture of themselves. */
export type Pasted = string | Blob[]

export function fromEvent({ clipboardData }: ClipboardEvent): Pasted {
  const text = clipboardData?.getData('text/plain') ?? ''
  const images = [...(clipboardData?.files ?? [])].filter(({ type }) => type.startsWith('image/'))
  // A file manager adds the file's name as text.
  return images.length && (!text || images.some(({ name }) => text.endsWith(name))) ? images : text
}

const fromBase64 = (text: string) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0))

/** For a paste that brought nothing: WebKitGTK leaves images out of every one, and Chromium out of Ctrl+Shift+V. */
async function clipboardImages(): Promise<Blob[]> {
  if (bridge?.ClipboardImage) {
    const png = await bridge.ClipboardImage()
    return png ? [new Blob([fromBase64(png)])] : []
  }
  const items = await navigator.clipboard.read().catch(() => {
    const next = 'Allow this page to read the clipboard, or paste from the right-click menu.'
    throw { code: 'forbidden', message: 'The clipboard cannot be read.', next } satisfies Problem
  })
  const images = items.filter(({ types }) => types.includes('image/png'))
  return Promise.all(images.map((item) => item.getType('image/png')))
}

/** Without the characters that could end a bracketed paste early, or act as keys. */
// eslint-disable-next-line no-control-regex
export const harmless = (text: string) => text.replace(/[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g, '')

/** Types text, or the paths of the files that images become inside the sandbox. */
export async function paste(
  client: Client,
  terminal: Terminal,
  sandbox: string,
  pasted: Pasted,
): Promise<void> {
  if (typeof pasted === 'string' && pasted) {
    if (new Blob([pasted]).size > mostText) throw tooLarge('Pasted text', mostText)
    return terminal.paste(harmless(pasted))
  }
  for (const image of typeof pasted === 'string' ? await clipboardImages() : pasted) {
    if (image.size > mostImage) throw tooLarge('A pasted image', mostImage)
    const { path } = await terminalApi(client).pasteImage(sandbox, await image.arrayBuffer())
    // An agent takes a paste for an image only if it is the path alone.
    terminal.paste(harmless(path).replace(/[\r\n]/g, ''))
    terminal.input(' ')
  }
}

/** The text that a program wants on the clipboard, from an OSC 52 sequence. A wish to read the clipboard has none. */
export function offeredText(sequence: string): string {
  try {
    return harmless(new TextDecoder().decode(fromBase64(sequence.slice(sequence.indexOf(';') + 1))))
  } catch {
    return ''
  }
}
