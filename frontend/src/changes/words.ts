import { count, figure, tilde } from '../lib/format'
import type { SharedPath, Undone, UndoStep } from './calls'

/** What happens to a path and, where that needs saying, why. */
export interface PathResult {
  path: string
  word: string
  tone?: 'warn' | 'bad'
  why?: string
}

/** What goes before a path to tell its folder: nothing where there is only one. */
export function prefixes(folders: string[], home: string): (folder: string) => string {
  const base = (folder: string) => folder.split(/[\\/]/).at(-1)
  const distinct = new Set(folders.map(base)).size === folders.length
  return (folder) => (folders.length < 2 ? '' : `${distinct ? base(folder) : tilde(folder, home)}/`)
}

export const willDo: Record<UndoStep['action'], string> = {
  restore: 'bring back',
  revert: 'revert',
  delete: 'delete',
}
const didDo: Record<UndoStep['action'], string> = {
  restore: 'brought back',
  revert: 'reverted',
  delete: 'deleted',
}

/** "brought back 2 files and .git, deleted 1 file" */
export function tally(steps: UndoStep[], verbs: typeof willDo): string {
  const clauses = (['restore', 'revert', 'delete'] as const).flatMap((action) => {
    const taken = steps.filter((step) => step.action === action)
    const gits = taken.filter((step) => step.type === 'git').length
    const folders = taken.filter((step) => step.type === 'folder').length
    const files = taken.length - gits - folders
    const things = [
      files && count(files, 'file'),
      folders && count(folders, 'folder'),
      gits && (gits > 1 ? count(gits, '.git folder') : '.git'),
    ].filter((thing) => typeof thing === 'string')
    return things.length ? [`${verbs[action]} ${new Intl.ListFormat('en-GB').format(things)}`] : []
  })
  return clauses.join(', ')
}

/** A reason, after what has happened in a repository. */
export const withRefs = ({ refs }: UndoStep, reason = '') =>
  refs ? `Since then: ${refs}. ${reason}` : reason

/** Whether an undo that keeps this is incomplete. Only a .git whose refs are as they were may stay. */
export const matters = ({ status, refs }: UndoStep) => status !== 'optional' || !!refs

export const resultsOf = ({ done, kept }: Undone, nameOf: (file: SharedPath) => string): PathResult[] => [
  ...kept.map((step): PathResult => ({
    path: nameOf(step),
    word: 'kept',
    tone: matters(step) ? 'warn' : undefined,
    why: withRefs(step, step.reason),
  })),
  ...done.map((step) => ({ path: nameOf(step), word: didDo[step.action] })),
]

export function report({ done, kept }: Undone): string {
  const did = tally(done, didDo) || 'changed nothing'
  const left = kept.filter(matters).length
  const rest = left === 1 ? '1 as it is' : `${figure(left)} as they are`
  return `${did.charAt(0).toUpperCase()}${did.slice(1)}.${left ? ` Not all is undone: kept ${rest}.` : ''}`
}
