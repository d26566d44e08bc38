import createClient from 'openapi-fetch'
import { bridge, clientKind } from './desktop'
import { findEndpoint, runUI } from './endpoint'
import { local } from './shown.svelte'
import type { paths } from './schema.gen'
import type {
  AgentKey,
  Answer,
  ChangeSandbox,
  ChangeSettings,
  CreateSandbox,
  Isolation,
  Problem,
  Rule,
  SetUpImage,
  TryCommand,
  WebDoor,
} from './types'

let endpoint: WebDoor = { url: location.origin, token: '' }

export const noAnswer: Problem = {
  code: 'unavailable',
  message: 'The Paddock service does not answer.',
  next: bridge ? 'Paddock is starting it again.' : runUI,
}

/** Points all later calls at the service as it runs now. */
export async function refreshEndpoint(): Promise<void> {
  endpoint = await findEndpoint((baseUrl, ticket) =>
    call(createClient<paths>({ baseUrl }).POST('/v1/tickets/redeem', { body: { ticket } })),
  )
}

export async function call<T>(
  request: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await request.catch(() => Promise.reject(noAnswer))
  if (!response.ok) throw error || new Error(`the service answered ${response.status}`)
  return data as T
}

export const named = (name: string) => ({ params: { path: { name } } })
export const withID = <ID>(id: ID) => ({ params: { path: { id } } })

export type Client = ReturnType<typeof clientOf>

/**
 * The API of one machine: this computer, or a remote by its name. Routes are spelled /v1/local/…, as the
 * schema has them, and go to that machine. Each call rejects with something that toProblem can word.
 */
export function clientOf(location: string) {
  /** Where a call goes, and the headers that admit it. */
  const address = (path = '') => ({
    url: endpoint.url + path.replace(/^\/v1\/local\//, `/v1/${encodeURIComponent(location)}/`),
    headers: { Authorization: `Bearer ${endpoint.token}`, 'X-Paddock-Client': clientKind },
  })

  // Made for each call, since a service that has restarted has a new address and token.
  function http() {
    const { url, headers } = address()
    class MachineRequest extends Request {
      constructor(target: RequestInfo | URL, init?: RequestInit) {
        super(typeof target === 'string' ? address(target.slice(url.length)).url : target, init)
      }
    }
    return createClient<paths>({ baseUrl: url, headers, Request: MachineRequest })
  }

  function openSocket(path: string): WebSocket {
    const url = address(path).url.replace(/^http/, 'ws')
    // A page cannot set headers on a WebSocket, so the token is sent as a subprotocol.
    const socket = new WebSocket(url, ['paddock', `token.${endpoint.token}`])
    socket.binaryType = 'arraybuffer'
    return socket
  }

  return {
    location,
    address,
    http,
    openSocket,

    changeSettings: (body: ChangeSettings) => call(http().PATCH('/v1/local/settings', { body })),
    quit: () => call(http().POST('/v1/quit')),

    checks: () => call(http().GET('/v1/local/checks')),
    machine: (isolation: Isolation, endpoint?: string) =>
      call(http().GET('/v1/local/machine', { params: { query: { isolation, endpoint } } })),
    folders: (prefix: string) => call(http().GET('/v1/local/folders', { params: { query: { prefix } } })),
    setUpImage: (body: SetUpImage) => call(http().POST('/v1/local/jobs', { body })),
    cancelJob: (id: string) => call(http().POST('/v1/local/jobs/{id}/cancel', withID(id))),
    setKey: (id: string, body: AgentKey) =>
      call(http().PUT('/v1/local/agents/{id}/key', { ...withID(id), body })),
    removeKey: (id: string) => call(http().DELETE('/v1/local/agents/{id}/key', withID(id))),

    createSandbox: (body: CreateSandbox) => call(http().POST('/v1/local/sandboxes', { body })),
    changeSandbox: (name: string, body: ChangeSandbox) =>
      call(http().PATCH('/v1/local/sandboxes/{name}', { ...named(name), body })),
    start: (name: string) => call(http().POST('/v1/local/sandboxes/{name}/start', named(name))),
    stop: (name: string) => call(http().POST('/v1/local/sandboxes/{name}/stop', named(name))),

    answer: (id: string, body: Answer) =>
      call(http().POST('/v1/local/approvals/{id}/answer', { ...withID(id), body })),
    rules: () => call(http().GET('/v1/local/rules')),
    addRule: (body: Rule) => call(http().POST('/v1/local/rules', { body })),
    removeRule: (id: number) => call(http().DELETE('/v1/local/rules/{id}', withID(id))),
    tryCommand: (body: TryCommand) => call(http().POST('/v1/local/rules/try', { body })),
    activity: (query: { sandbox?: string; search?: string; before?: number; limit: number }) =>
      call(http().GET('/v1/local/activity', { params: { query } })),
  }
}

/** For calls about this computer, whichever machine a page is about. */
export const localClient = clientOf(local)
