import { call, named, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type ProjectSetup = Schemas['ProjectSetup']
export type SetupAction = Schemas['SteerSetup']['action']
export type SetupLog = Schemas['SetupLog']
export type Suggestions = Schemas['SetupSuggestions']
export type SuggestedCommand = Schemas['SuggestedCommand']

export const projectApi = ({ http }: Client) => ({
  suggest: (path: string) => call(http().GET('/v1/local/folders/setup', { params: { query: { path } } })),
  act: (name: string, action: SetupAction) =>
    call(http().POST('/v1/local/sandboxes/{name}/setup', { ...named(name), body: { action } })),
  log: (name: string, from: number) =>
    call(http().GET('/v1/local/sandboxes/{name}/setup/log', { params: { path: { name }, query: { from } } })),
})
