import type { Diff, DiffLine } from './calls'

/** A stretch of a line, with what the grammar calls it. */
export interface Token {
  text: string
  scope?: string
  changed?: boolean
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

/** Unchanged lines that a diff leaves out, by the numbers of the first. */
export interface Gap {
  old: number
  new: number
  count: number
}

/** The gap before each hunk and, given the new file's length, the one after the last. Some are empty. */
export function gapsOf({ hunks }: Pick<Diff, 'hunks'>, length = 0): Gap[] {
  const next = { old: 1, new: 1 }
  const gaps = hunks.map(({ lines }) => {
    const first = lines[0]
    const gap = { ...next, count: first?.old ? first.old - next.old : (first?.new ?? 0) - next.new }
    for (const side of ['old', 'new'] as const)
      next[side] = (lines.findLast((line) => line[side])?.[side] ?? next[side] + gap.count - 1) + 1
    return gap
  })
  return [...gaps, { ...next, count: Math.max(0, length + 1 - next.new) }]
}

/** A gap's lines, from those of the new file, each with its line feed. */
export const linesIn = (gap: Gap, whole: string[]) =>
  whole.slice(gap.new - 1, gap.new - 1 + gap.count).map((text, at): DiffLine => ({
    kind: 'same',
    old: gap.old + at,
    new: gap.new + at,
    text: text.replace(/\n$/, ''),
    noNewline: !text.endsWith('\n'),
  }))

/** One line, two side by side, or a gap. */
export type Row = (DiffLine | undefined)[] | Gap
