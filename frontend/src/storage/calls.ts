import { call, named, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type Storage = Schemas['Storage']
export type Stored = Schemas['Stored']
export type Cleaned = Schemas['Cleaned']
export type SavedImage = Schemas['SavedImage']
export type Lifetime = Pick<Schemas['CreateSandbox'], 'ephemeral' | 'idle'>

export const storageApi = ({ http }: Client) => ({
  list: () => call(http().GET('/v1/local/storage')),
  listUnmeasured: () => call(http().GET('/v1/local/storage', { params: { query: { unmeasured: true } } })),
  clean: (body: Schemas['Clean']) => call(http().POST('/v1/local/storage/clean', { body })),
  remove: (id: string, force: boolean) =>
    call(http().POST('/v1/local/storage/remove', { body: { id, force } })),
  savedImages: (endpoint?: string) =>
    call(http().GET('/v1/local/saved-images', { params: { query: { endpoint } } })),
  saveImage: (name: string, body: Schemas['SaveImage']) =>
    call(http().POST('/v1/local/sandboxes/{name}/image', { ...named(name), body })),
})
