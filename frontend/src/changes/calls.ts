import { call, named, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type Applied = Schemas['Applied']
export type Change = Schemas['Change']
export type Changes = Schemas['Changes']
export type Checkpoint = Schemas['Checkpoint']
export type Diff = Schemas['Diff']
export type DiffLine = Schemas['DiffLine']
export type FileSide = Schemas['FileSide']
export type FileVersion = Schemas['FileVersion']
export type Pending = Schemas['Pending']
export type PendingChange = Schemas['PendingChange']
export type PendingCommits = Schemas['PendingCommits']
export type Protection = Schemas['Protection']
export type Review = Schemas['Review']
export type ReviewedFile = Schemas['ReviewedFile']
export type Turn = Schemas['Turn']
export type UndoPlan = Schemas['UndoPlan']
export type UndoScope = Schemas['UndoScope']
export type UndoStep = Schemas['UndoStep']
export type Undone = Schemas['Undone']

/** A change in a live folder, in a task or a turn, or one that waits in a copy. */
export type Listed = Change &
  Pick<Partial<PendingChange>, 'conflict' | 'refusal'> &
  Pick<ReviewedFile, 'from'>

/** What is shown of one file, whichever list it is in. */
export type Shown = Schemas['FileSides'] &
  Partial<Pick<Diff, 'note' | 'oldMode' | 'newMode' | 'oldSize' | 'newSize'>>

/** A path in a shared folder. */
export interface SharedPath {
  folder: string
  path: string
}

export const sharedPathOf = ({ folder, path }: SharedPath): SharedPath => ({ folder, path })
export const keyOf = ({ folder, path }: SharedPath) => `${folder}\0${path}`

/** The keys of a path and of each folder above it. */
export const keysUpFrom = ({ folder, path }: SharedPath) =>
  path.split('/').map((_, depth, names) => keyOf({ folder, path: names.slice(0, depth + 1).join('/') }))

const sandbox = '/v1/local/sandboxes/{name}'
const asking = <Query>(name: string, query: Query) => ({ params: { path: { name }, query } })

export const historyApi = ({ http }: Client) => ({
  checkpoints: (name: string, fold = true) =>
    call(http().GET(`${sandbox}/checkpoints`, asking(name, { fold }))),
  versions: (name: string, file: SharedPath) =>
    call(http().GET(`${sandbox}/versions`, asking(name, sharedPathOf(file)))),
  take: (name: string, label: string) =>
    call(http().POST(`${sandbox}/checkpoints`, { ...named(name), body: { label } })),
  forget: (name: string, id: string) =>
    call(http().DELETE(`${sandbox}/checkpoints/{id}`, { params: { path: { name, id } } })),
  changes: (name: string, since?: string, lines = false) =>
    call(http().GET(`${sandbox}/changes`, asking(name, { since, lines }))),
  diff: (name: string, since: string | undefined, file: SharedPath) =>
    call(http().GET(`${sandbox}/diff`, asking(name, { since, ...sharedPathOf(file) }))),
  protection: (name: string) => call(http().GET(`${sandbox}/protection`, named(name))),
  setBudget: (name: string, body: Schemas['SetBudget']) =>
    call(http().PUT(`${sandbox}/protection/budget`, { ...named(name), body })),
  plan: (name: string, body: UndoScope) =>
    call(http().POST(`${sandbox}/undo/plan`, { ...named(name), body })),
  undo: (name: string, plan: string, overwrite: SharedPath[] = []) =>
    call(http().POST(`${sandbox}/undo`, { ...named(name), body: { plan, overwrite } })),
})

/** With no turn, these are about the whole task. */
export const reviewApi = ({ http }: Client) => ({
  turns: (name: string) => call(http().GET(`${sandbox}/review/turns`, named(name))),
  files: (name: string, turn?: number) => call(http().GET(`${sandbox}/review`, asking(name, { turn }))),
  sides: (name: string, { folder, path, from, hash }: ReviewedFile, turn?: number) =>
    call(http().GET(`${sandbox}/review/file`, asking(name, { turn, folder, path, from, hash }))),
  revert: (name: string, { path, from }: ReviewedFile) =>
    call(http().POST(`${sandbox}/task/revert`, { ...named(name), body: { path, from } })),
  tell: (name: string, text: string) =>
    call(http().POST(`${sandbox}/agent/prompts`, { ...named(name), body: { text } })),
})

const reviewed = ({ folder, path, hash = '' }: PendingChange) => ({ folder, path, hash })

export const copiesApi = ({ http }: Client) => ({
  pending: (name: string) => call(http().GET(`${sandbox}/pending`, asking(name, { lines: true }))),
  diff: (name: string, file: PendingChange) =>
    call(http().GET(`${sandbox}/pending/diff`, asking(name, reviewed(file)))),
  apply: (name: string, files: PendingChange[], commits: PendingCommits[] = [], drop: PendingChange[] = []) =>
    call(
      http().POST(`${sandbox}/apply`, {
        ...named(name),
        body: {
          files: files.map(reviewed),
          skipCommitted: true,
          commits: commits.map(({ folder, tip }) => ({ folder, tip })),
          drop: drop.map(reviewed),
        },
      }),
    ),
})
