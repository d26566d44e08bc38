import { call, withID, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type Secret = Schemas['Secret']
export type Keys = Schemas['Keys']
export type Preset = Schemas['SecretPreset']
export type Imported = Schemas['ImportedSecret']

export const keysApi = ({ http }: Client) => ({
  presets: () => call(http().GET('/v1/local/secret-presets')),
  set: (id: string, body: Schemas['SetSecret']) =>
    call(http().PUT('/v1/local/secrets/{id}', { ...withID(id), body })),
  grant: (id: string, body: Schemas['GrantSecret']) =>
    call(http().PATCH('/v1/local/secrets/{id}', { ...withID(id), body })),
  remove: (id: string) => call(http().DELETE('/v1/local/secrets/{id}', withID(id))),
  importFile: (body: Schemas['ImportSecrets']) => call(http().POST('/v1/local/secrets', { body })),
  unlock: () => call(http().POST('/v1/local/keyring/unlock')),
})
