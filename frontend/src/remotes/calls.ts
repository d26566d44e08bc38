import { call, localClient, named, withID, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type ClusterPlan = Schemas['ClusterPlan']
export type Device = Schemas['Device']
export type EditsSent = Schemas['EditsSent']
export type Invitation = Schemas['Invitation']

// Remotes and devices are this computer's own, whichever machine is shown.
const { http } = localClient

export const remotesApi = {
  add: (body: Schemas['AddRemote'], signal: AbortSignal) =>
    call(http().POST('/v1/remotes', { body, signal })),
  contexts: (kubeconfig: string) =>
    call(http().GET('/v1/remotes/contexts', { params: { query: { kubeconfig } } })),
  plan: (body: Schemas['AddRemote']) => call(http().POST('/v1/remotes/plan', { body })),
  remove: (name: string, query?: { clean: boolean; force: boolean }) =>
    call(http().DELETE('/v1/remotes/{name}', { params: { path: { name }, query } })),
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
