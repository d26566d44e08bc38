import { call, type Client } from '../api/client'
import type { MCPServer } from './form'

export const mcpApi = ({ http }: Client) => ({
  list: (sandbox: string) => call(http().GET('/v1/local/mcp-servers', { params: { query: { sandbox } } })),
  put: (body: MCPServer) => call(http().PUT('/v1/local/mcp-servers', { body })),
  remove: ({ sandbox, name }: MCPServer) =>
    call(http().DELETE('/v1/local/mcp-servers', { params: { query: { sandbox, server: name } } })),
})
