import { call, localClient, named, withID, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type Device = Schemas['Device']
export type EditsSent = Schemas['EditsSent']
export type Invitation = Schemas['Invitation']

// Remotes and devices are this computer's own, whichever machine is shown.
const { http } = localClient

export const remotesApi = {
  add: (body: Schemas['AddRemote'], signal: AbortSignal) =>
    call(http().POST('/v1/remotes', { body, signal })),
  remove: (name: string) => call(http().DELETE('/v1/remotes/{name}', named(name))),
  reconnect: (name: string) =>
    call(http().POST('/v1/remotes/{name}/reconnect', { ...named(name), body: {} })),
  giveKey: (name: string, id: string, sandboxes?: string[]) =>
    call(
      http().PUT('/v1/remotes/{name}/secrets/{id}', { params: { path: { name, id } }, body: { sandboxes } }),
    ),
}

export const devicesApi = {
  invite: (address: string) => call(http().POST('/v1/devices/links', { body: { address } })),
  revoke: (id: string) => call(http().DELETE('/v1/devices/{id}', withID(id))),
}

export const sendEdits = (client: Client, sandbox: string) =>
  call(client.http().POST('/v1/local/sandboxes/{name}/send', { ...named(sandbox), body: {} }))
