import { reveal } from '../lib/visible'
import type { DiffLine, SharedPath } from './calls'

/** The lines that a comment is about, as they were when it was made. */
export interface Anchor {
  first: number
  last: number
  /** The numbers are those of the old file, since the new one has none of the lines. */
  removed: boolean
  /** The lines as a diff prints them. Of a long run, its start and its end. */
  quote: string[]
  /** The line that the comment is shown below. */
  end: Pick<DiffLine, 'text' | 'old' | 'new'>
}

export interface Comment extends SharedPath, Anchor {
  id: string
  text: string
  /** What is being typed in place of the text. */
  editing?: string
  /** The turn whose lines these are. */
  turn?: number
}

const mostQuoted = 20
const widestQuote = 300
const signs = { same: ' ', added: '+', removed: '-' }

export const textOf = ({ editing, text }: Comment) => (editing ?? text).trim()
export const startOf = (text: string) => text.slice(0, widestQuote).trimEnd()

// A file's text must not be able to type into the agent's terminal, or hide in its prompt.
const spelled = (text: string, kind: 'output' | 'command') =>
  reveal(text, kind)
    .map(({ text, sign }) => (sign ? `<${text}>` : text.replaceAll('\n', '')))
    .join('')

export function anchorOf(lines: DiffLine[]): Anchor {
  const removed = lines.every((line) => !line.new)
  const numbers = lines.flatMap((line) => (removed ? line.old : line.new) ?? [])
  const print = ({ kind, text }: DiffLine) =>
    signs[kind] + spelled(startOf(text), 'output') + (text.length > widestQuote ? '…' : '')
  const half = mostQuoted / 2
  const end = lines.at(-1)
  return {
    first: numbers[0] ?? 0,
    last: numbers.at(-1) ?? 0,
    removed,
    quote:
      lines.length > mostQuoted
        ? [...lines.slice(0, half).map(print), '…', ...lines.slice(-half).map(print)]
        : lines.map(print),
    end: { text: startOf(end?.text ?? ''), old: end?.old, new: end?.new },
  }
}

/** The line to show a comment below: where it was made or, if that has moved, the only one with its text. */
export function locate({ end }: Anchor, lines: DiffLine[]): DiffLine | undefined {
  const alike = lines.filter((line) => !line.new === !end.new && startOf(line.text) === end.text)
  const inPlace = alike.find((line) => (end.new ? line.new === end.new : line.old === end.old))
  return inPlace ?? (alike.length === 1 ? alike[0] : undefined)
}

/** "line 14", or "removed lines 3–5" */
export const linesOf = ({ first, last, removed }: Anchor) =>
  `${removed ? 'removed ' : ''}${first === last ? `line ${first}` : `lines ${first}–${last}`}`

export const inOrder = (comments: Comment[]) =>
  comments.toSorted(
    (a, b) =>
      a.folder.localeCompare(b.folder, 'en') || a.path.localeCompare(b.path, 'en') || a.first - b.first,
  )

/** A review as one prompt. Paths in the agent's own folder are relative. */
export function promptOf(comments: Comment[], note: string, workFolder?: string): string {
  const parts = inOrder(comments).map((comment) => {
    const { folder, path, turn, quote } = comment
    const file = spelled(folder === workFolder ? path : `${folder}/${path}`, 'command')
    const heading = `${file}, ${linesOf(comment)}${turn ? ` as of your turn ${turn}` : ''}:`
    return [heading, ...quote.map((line) => `> ${line}`), textOf(comment)].join('\n')
  })
  const lead = parts.length ? 'Address these comments on your changes. Lines after ">" quote the diff.' : ''
  return [note.trim(), lead, ...parts].filter((part) => !!part).join('\n\n')
}
