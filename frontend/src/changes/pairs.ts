import { diffArrays } from 'diff'
import type { DiffLine } from './calls'
import { lineStart, type Token } from './rows'

/** A line of the old file beside one of the new. A line that both have is on both sides. */
export type Pair = [DiffLine | undefined, DiffLine | undefined]

const mostCompared = 400
const alikeFrom = 0.4

/** How much of the longer text the two have in common at their ends, from 0 to 1. */
function likeness(before: string, after: string): number {
  const [a, b] = [before.trim(), after.trim()]
  const shorter = Math.min(a.length, b.length)
  let [start, end] = [0, 0]
  while (start < shorter && a[start] === b[start]) start++
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++
  return (start + end) / Math.max(a.length, b.length, 1)
}

const zip = (removed: DiffLine[], added: DiffLine[]) =>
  Array.from({ length: Math.max(removed.length, added.length) }, (_, at): Pair => [removed[at], added[at]])

function align(removed: DiffLine[], added: DiffLine[]): Pair[] {
  if (removed.length * added.length > mostCompared) return zip(removed, added)
  const pairs: Pair[][] = []
  let [left, right] = [0, 0]
  removed.forEach((line, at) => {
    const scores = added.slice(right).map(({ text }) => likeness(line.text, text))
    const best = Math.max(...scores)
    if (best < alikeFrom) return
    const match = right + scores.indexOf(best)
    pairs.push(zip(removed.slice(left, at), added.slice(right, match)), [[line, added[match]]])
    ;[left, right] = [at + 1, match + 1]
  })
  return [...pairs, zip(removed.slice(left), added.slice(right))].flat()
}

/** Puts each removed line of a hunk beside the added one that took its place. */
export function pairsOf(hunk: DiffLine[]): Pair[] {
  const pairs: Pair[][] = []
  let run = { removed: [] as DiffLine[], added: [] as DiffLine[] }
  for (const line of hunk) {
    if (line.kind !== 'same') run[line.kind].push(line)
    else {
      pairs.push(align(run.removed, run.added), [[line, line]])
      run = { removed: [], added: [] }
    }
  }
  return [...pairs, align(run.removed, run.added)].flat()
}

/** For each line that replaced another, or was replaced, that other. */
export function partnersIn(hunks: Pair[][]): Map<DiffLine, DiffLine> {
  const partners = new Map<DiffLine, DiffLine>()
  for (const pairs of hunks)
    for (const [old, now] of pairs) if (old && now && old !== now) partners.set(old, now).set(now, old)
  return partners
}

type Range = [start: number, end: number]

const wordsOf = (text: string) => text.match(/[\p{L}\p{M}\p{N}_]+|\s+|./gsu) ?? []

/** Where a line differs from its partner. Nowhere if they have too little in common for that to help. */
export function changedWords(line: DiffLine, partner?: DiffLine): Range[] {
  if (!partner || Math.max(line.text.length, partner.text.length) > lineStart) return []
  const side = line.kind === 'added' ? 'added' : 'removed'
  const [before, after] = side === 'added' ? [partner.text, line.text] : [line.text, partner.text]
  const parts = diffArrays<string>(wordsOf(before), wordsOf(after), { maxEditLength: 60 }) ?? []
  const ranges: Range[] = []
  let [at, shared] = [0, 0]
  for (const part of parts) {
    const text = part.value.join('')
    if (!part.added && !part.removed) shared += text.trim().length
    else if (!part[side]) continue
    else {
      const last = ranges.at(-1)
      if (last && !line.text.slice(last[1], at).trim()) last[1] = at + text.length
      else ranges.push([at, at + text.length])
    }
    at += text.length
  }
  return shared < Math.max(before.trim().length, after.trim().length) / 3 ? [] : ranges
}

/** Cuts a line's tokens where the changed words begin and end. */
export function markTokens(tokens: Token[], changed: Range[]): Token[] {
  if (!changed.length) return tokens
  const edges = changed.flat()
  let end = 0
  return tokens.flatMap(({ text, scope }) => {
    const start = end
    end += text.length
    const cuts = [start, ...edges.filter((edge) => edge > start && edge < end)]
    return cuts.map((cut, at) => ({
      text: text.slice(cut - start, (cuts[at + 1] ?? end) - start),
      scope,
      changed: changed.some(([from, to]) => from <= cut && cut < to),
    }))
  })
}
