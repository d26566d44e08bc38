import { call, named, type Client } from '../api/client'
import type { HostRule } from './hosts'

export const networkApi = ({ http }: Client) => ({
  rules: (sandbox: string) => call(http().GET('/v1/local/host-rules', { params: { query: { sandbox } } })),
  putRule: (body: HostRule) => call(http().PUT('/v1/local/host-rules', { body })),
  removeRule: ({ sandbox, host }: HostRule) =>
    call(http().DELETE('/v1/local/host-rules', { params: { query: { sandbox, host } } })),
  traffic: (name: string) => call(http().GET('/v1/local/sandboxes/{name}/traffic', named(name))),
})
