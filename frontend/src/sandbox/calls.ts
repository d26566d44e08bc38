import { call, named, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type DiskReport = Schemas['DiskReport']
export type DiskItem = Schemas['DiskItem']

export const diskApi = ({ http }: Client) => ({
  measure: (name: string) => call(http().GET('/v1/local/sandboxes/{name}/disk', named(name))),
  free: (name: string, paths: string[]) =>
    call(http().POST('/v1/local/sandboxes/{name}/disk/free', { ...named(name), body: { paths } })),
})
