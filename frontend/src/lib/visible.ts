/** A stretch of text as it is, or a sign that stands for what could not be seen. */
export interface Piece {
  text: string
  sign?: boolean
}

/** Commands show every line break and tab; in a program's output they are only layout. */
export type TextKind = 'command' | 'output'

// U+2800 is the blank Braille cell, which Unicode counts as a symbol.
const unseen = String.raw`(?<char>(?![ \t\n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])\k<char>*`
const patterns: Record<TextKind, RegExp> = {
  command: new RegExp(String.raw`${unseen}|[ \t\n]+`, 'gu'),
  output: new RegExp(unseen, 'gu'),
}
const names: Record<string, string> = { '\0': 'NUL', '\b': 'BS', '\r': 'CR', '\x1b': 'ESC', '\x7f': 'DEL' }

const widestGap = 24
const mostBreaks = 2

/** Splits text so that nothing in it can hide, reorder or push away the rest. */
export function reveal(text: string, kind: TextKind = 'command'): Piece[] {
  const source = kind === 'output' ? text.replaceAll('\r\n', '\n') : text
  const pieces: Piece[] = []
  const add = (piece: Piece) => {
    const last = pieces.at(-1)
    if (last && !last.sign && !piece.sign) last.text += piece.text
    else if (piece.text) pieces.push(piece)
  }

  let done = 0
  for (const match of source.matchAll(patterns[kind])) {
    add({ text: source.slice(done, match.index) })
    const char = match.groups?.char
    if (char) add(sign(nameOf(char), match[0].length / char.length))
    else gap(match[0]).forEach(add)
    done = match.index + match[0].length
  }
  add({ text: source.slice(done) })
  return pieces
}

function nameOf(char: string): string {
  return names[char] ?? `U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`
}

function sign(name: string, times = 1): Piece {
  return { text: times > 1 ? `${name}×${times}` : name, sign: true }
}

function gap(space: string): Piece[] {
  const breaks = space.split('\n').length - 1
  if (breaks > mostBreaks) return [sign('↵', breaks), { text: '\n' }]
  return (space.match(/\n|[ \t]+/g) ?? []).flatMap((run) => {
    if (run === '\n') return [sign('↵'), { text: run }]
    if (run.length > widestGap) return [sign(run.includes('\t') ? 'blank' : 'space', run.length)]
    return [...run].map((char) => (char === '\t' ? sign('TAB') : { text: char }))
  })
}

/** The last visible characters of a text, on one line. */
export function tail(text: string, length: number): string {
  return [...text.trimEnd().replace(/[ \t\n]+/g, (space) => (space.includes('\n') ? ' ↵ ' : ' '))]
    .slice(-length)
    .join('')
}
