import { createRawSnippet } from 'svelte'
import { render } from 'svelte/server'
import { beforeEach, expect, test, vi } from 'vitest'
import { keysApi } from '../keys/calls'
import { clientOf, localClient, refreshEndpoint, type Client } from './client'
import { getClient } from './context'
import OnMachine from './OnMachine.svelte'
import { shownMachine } from './shown.svelte'

const endpoint = vi.hoisted(() => {
  const endpoint = { url: 'http://127.0.0.1:1', token: 'first' }
  vi.stubGlobal('location', { origin: 'wails://wails' })
  vi.stubGlobal('window', { go: { desktop: { Bridge: { Connect: async () => ({ ...endpoint }) } } } })
  return endpoint
})

let requests: Request[] = []
const paths = () => requests.map(({ url }) => new URL(url).pathname)

beforeEach(async () => {
  requests = []
  vi.stubGlobal('fetch', async (request: Request) => {
    requests.push(request)
    return Response.json({})
  })
  await refreshEndpoint()
})

function clientInside(location: string): Client {
  const found: Client[] = []
  const children = createRawSnippet(() => ({ render: () => `<p>${found.push(getClient())}</p>` }))
  expect(render(OnMachine, { props: { location, children } }).body).toContain('<p>1</p>')
  return found[0] as Client
}

test('a page’s calls reach its machine after the person has moved on to another', async () => {
  shownMachine.location = 'tower'
  const client = clientInside('tower')
  await client.stop('shop')
  shownMachine.location = 'attic'
  await client.start('shop')
  await keysApi(client).remove('github')
  await localClient.checks()

  expect(paths()).toEqual([
    '/v1/tower/sandboxes/shop/stop',
    '/v1/tower/sandboxes/shop/start',
    '/v1/tower/secrets/github',
    '/v1/local/checks',
  ])
})

test('a socket goes to the client’s machine', () => {
  const opened = vi.fn()
  vi.stubGlobal('WebSocket', opened)
  clientOf('tower').openSocket('/v1/local/sandboxes/local/terminals/agent')

  const url = `${endpoint.url.replace('http', 'ws')}/v1/tower/sandboxes/local/terminals/agent`
  expect(opened).toHaveBeenCalledWith(url, ['paddock', `token.${endpoint.token}`])
})

test('a client follows the service to its new address and token', async () => {
  const client = clientOf('tower')
  Object.assign(endpoint, { url: 'http://127.0.0.1:2', token: 'second' })
  await refreshEndpoint()
  await client.rules()

  expect(requests.map(({ url, headers }) => [url, headers.get('Authorization')])).toEqual([
    ['http://127.0.0.1:2/v1/tower/rules', 'Bearer second'],
  ])
})
