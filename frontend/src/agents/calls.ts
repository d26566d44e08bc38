import { call, named, withID, type Client } from '../api/client'
import { toProblem } from '../api/problem'
import type { Sandbox, Schemas } from '../api/types'

export type Catalog = Schemas['AgentCatalog']
export type Installed = Schemas['InstalledAgent']
export type Dotfiles = Schemas['Dotfiles']
export type DotfileKind = Schemas['Dotfile']['kind']

export const agentsApi = ({ http }: Client) => ({
  catalog: () => call(http().GET('/v1/local/agents')),
  install: (id: string, body: Schemas['InstallAgent']) =>
    call(http().POST('/v1/local/agents/{id}/install', { ...withID(id), body })),
  dotfiles: (id: string) => call(http().GET('/v1/local/agents/{id}/dotfiles', withID(id))),
  bring: ({ name, agent }: Sandbox, kinds: DotfileKind[]) =>
    call(http().POST('/v1/local/sandboxes/{name}/dotfiles', { ...named(name), body: { agent, kinds } })),
})

/** For a sandbox that has just been made, and stays if this fails. */
export async function bringAtStart(client: Client, sandbox: Sandbox, kinds: DotfileKind[]) {
  await agentsApi(client)
    .bring(sandbox, kinds)
    .catch((thrown) => {
      const { code, message } = toProblem(thrown)
      return Promise.reject({
        code,
        message: `${sandbox.name} is running, but your set-up is not all there. ${message}`,
        next: 'Copy it in again from the sandbox’s Settings.',
      })
    })
}
