import type { Diff, DiffLine } from './calls'

/** A stretch of a line, with what the grammar calls it. */
export interface Token {
  text: string
  scope?: string
}

/** A diff's hunks. Where every line ends in CRLF that is no news; where only some do, each CR stays. */
export function hunksOf({ hunks }: Pick<Diff, 'hunks'>): DiffLine[][] {
  const all = hunks.map(({ lines }) => lines)
  if (!all.flat().every(({ text, noNewline }) => noNewline || text.endsWith('\r'))) return all
  return all.map((lines) =>
    lines.map((line) => (line.noNewline ? line : { ...line, text: line.text.slice(0, -1) })),
  )
}

/** How much of a line is shown until more is asked for. */
export const lineStart = 2000
const charactersPerRow = 100

/** The start of some hunks that fills so many rows. A long line counts as several. */
export function firstRows(hunks: DiffLine[][], rows: number): DiffLine[][] {
  const shown: DiffLine[][] = []
  for (const hunk of hunks) {
    if (rows <= 0) break
    const end = hunk.findIndex(({ text }) => {
      rows -= 1 + Math.floor(Math.min(text.length, lineStart) / charactersPerRow)
      return rows <= 0
    })
    shown.push(end < 0 ? hunk : hunk.slice(0, end + 1))
  }
  return shown
}
