import { call, named, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type ChangeShares = Schemas['ChangeShares']
export type FolderFacts = Schemas['FolderFacts']

export const sharesApi = ({ http }: Client) => ({
  facts: (path: string) => call(http().GET('/v1/local/folders/facts', { params: { query: { path } } })),
  change: (name: string, body: ChangeShares) =>
    call(http().PATCH('/v1/local/sandboxes/{name}/shares', { ...named(name), body })),
  move: (name: string, body: Schemas['MoveFolder']) =>
    call(http().POST('/v1/local/sandboxes/{name}/move', { ...named(name), body })),
  removeSandbox: (name: string, force: boolean) =>
    call(http().DELETE('/v1/local/sandboxes/{name}', { params: { path: { name }, query: { force } } })),
})
