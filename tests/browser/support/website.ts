import { once } from 'node:events'
import { createServer, type RequestListener, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { test as base } from './test'

export interface Website {
  port: number
  /** As a sandbox names it. */
  host: string
}

export const test = base.extend<{ website: (answer?: RequestListener) => Promise<Website> }>({
  /** Starts a server on the computer's loopback, which says hello unless told otherwise. */
  website: async ({}, use) => {
    const servers: Server[] = []
    await use(async (answer = (_, response) => response.end('hello')) => {
      const server = createServer(answer).listen(0, '127.0.0.1')
      servers.push(server)
      await once(server, 'listening')
      const { port } = server.address() as AddressInfo
      return { port, host: `host.paddock.internal:${port}` }
    })
    for (const server of servers) server.close().closeAllConnections()
  },
})
