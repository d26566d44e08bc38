import { call, named, type Client } from '../api/client'
import type { Sandbox, Schemas } from '../api/types'

export type Branches = Schemas['Branches']
export type Land = Schemas['Land']
export type Landed = Schemas['Landed']
export type Review = Schemas['Review']
export type TaskSandbox = Sandbox & { task: Schemas['Task'] }

export const isTask = (sandbox: Sandbox): sandbox is TaskSandbox => !!sandbox.task

export const tasksApi = ({ http }: Client) => ({
  branches: (path: string) => call(http().GET('/v1/local/folders/branches', { params: { query: { path } } })),
  measure: (name: string) => call(http().GET('/v1/local/sandboxes/{name}/task', named(name))),
  review: (name: string) => call(http().GET('/v1/local/sandboxes/{name}/review', named(name))),
  retry: (name: string) => call(http().POST('/v1/local/sandboxes/{name}/agent/retry', named(name))),
  update: (name: string, from?: string) =>
    call(http().POST('/v1/local/sandboxes/{name}/task/update', { ...named(name), body: { from } })),
  resolve: (name: string) => call(http().POST('/v1/local/sandboxes/{name}/task/resolve', named(name))),
  land: (name: string, body: Land) =>
    call(http().POST('/v1/local/sandboxes/{name}/task/land', { ...named(name), body })),
  undoLanding: (name: string) => call(http().POST('/v1/local/sandboxes/{name}/task/land/undo', named(name))),
})
