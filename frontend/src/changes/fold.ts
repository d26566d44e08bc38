import { count, figure } from '../lib/format'

/** What decides whether a row of a list is folded away. */
export interface Foldable {
  path: string
  ignored?: boolean
  risky?: boolean
  deleted?: boolean
}

/** A list with, and without, what git ignores. */
export interface Fold<Item> {
  rest: Item[]
  /** Says what is folded away. Empty if nothing is. */
  summary: string
}

// So many of the ignored files that can run code stay in view: those nearest the top, where .envrc and an editor's settings lie.
const riskyInView = 10

export function foldIgnored<Item>(items: Item[], factsOf: (item: Item) => Foldable): Fold<Item> {
  const ignored = items.map((item) => ({ item, ...factsOf(item) })).filter(({ ignored }) => ignored)
  const risky = ignored.filter(({ risky }) => risky)
  const depth = ({ path }: Foldable) => path.split('/').length
  const inView = new Set(risky.toSorted((a, b) => depth(a) - depth(b)).slice(0, riskyInView))
  const folded = ignored.filter((facts) => !inView.has(facts))
  if (!folded.length) return { rest: items, summary: '' }
  const deleted = folded.filter(({ deleted }) => deleted).length
  const away = new Set(folded.map(({ item }) => item))
  const parts = [
    `${figure(folded.length)} that git ignores`,
    deleted && count(deleted, 'deletion'),
    risky.length > inView.size && `${figure(risky.length - inView.size)} can run code`,
  ]
  return { rest: items.filter((item) => !away.has(item)), summary: parts.filter(Boolean).join(' · ') }
}
