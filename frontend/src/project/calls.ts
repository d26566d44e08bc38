import { call, named, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type ProjectSetup = Schemas['ProjectSetup']
export type SetupAction = Schemas['SteerSetup']['action']
export type SetupLog = Schemas['SetupLog']
export type Suggestions = Schemas['SetupSuggestions']
export type ProjectOffer = Schemas['ProjectOffer']
export type ProjectPart = Schemas['ProjectPart']
export type ProjectChoice = Schemas['ProjectChoice']

export const projectApi = ({ http }: Client) => ({
  suggest: (path: string) => call(http().GET('/v1/local/folders/setup', { params: { query: { path } } })),
  offer: (path: string) => call(http().GET('/v1/local/folders/project', { params: { query: { path } } })),
  answer: (path: string, answers: Schemas['ProjectAnswer'][]) =>
    call(http().POST('/v1/local/folders/project/answers', { body: { path, answers } })),
  settings: (name: string) => call(http().GET('/v1/local/sandboxes/{name}/project-settings', named(name))),
  write: (path: string, settings: Schemas['ProjectSettings'] | undefined, force: boolean) =>
    call(http().POST('/v1/local/folders/project/file', { body: { path, settings, force } })),
  act: (name: string, action: SetupAction) =>
    call(http().POST('/v1/local/sandboxes/{name}/setup', { ...named(name), body: { action } })),
  log: (name: string, from: number) =>
    call(http().GET('/v1/local/sandboxes/{name}/setup/log', { params: { path: { name }, query: { from } } })),
})
