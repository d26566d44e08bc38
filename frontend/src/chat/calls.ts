import { call, named, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type Access = Schemas['ChatAccess']
export type Call = Schemas['ChatCall']
export type Conversation = Schemas['Conversation']
export type Item = Schemas['ChatItem']
export type Model = Schemas['ChatModel']
export type Tokens = Schemas['ChatTokens']

/** The choice among the agents that stands for the built-in one, which needs only a shell's sandbox. */
export const builtIn = { id: ':built-in', title: 'Built-in' }

const conversations = '/v1/local/sandboxes/{name}/conversations'
const one = (name: string, id: string) => ({ params: { path: { name, id } } })

export const chatApi = ({ http }: Client) => ({
  access: (sandbox?: string) => call(http().GET('/v1/local/chat/model', { params: { query: { sandbox } } })),
  setModel: (body: Schemas['SetChatModel'], sandbox?: string) =>
    call(http().PUT('/v1/local/chat/model', { params: { query: { sandbox } }, body })),
  models: (body: Schemas['FindChatModels']) => call(http().POST('/v1/local/chat/models', { body })),
  list: (name: string) => call(http().GET(conversations, named(name))),
  send: (name: string, body: Schemas['ChatMessage']) =>
    call(http().POST(conversations, { ...named(name), body })),
  stop: (name: string, id: string) => call(http().POST(`${conversations}/{id}/stop`, one(name, id))),
  remove: (name: string, id: string) => call(http().DELETE(`${conversations}/{id}`, one(name, id))),
})
