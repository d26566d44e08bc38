import { call, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type Engines = Schemas['Engines']
export type Engine = Engines['default']

/** One that a person can choose. A cluster has no other than its own. */
export type Choice = NonNullable<Engines['chosen']>

export const engineTitles: Record<Engine, string> = {
  podman: 'Podman',
  machine: 'Podman machine',
  docker: 'Docker',
  kubernetes: 'Kubernetes',
}

/** Those that a machine has, and its default even if that has gone. */
export const engineOptions = (engines: Engines) =>
  (['podman', 'machine', 'docker'] as const)
    .filter((value) => value === engines.default || engines.present.includes(value))
    .map((value) => ({ value, label: engineTitles[value] }))

export const enginesApi = ({ http }: Client) => ({
  list: () => call(http().GET('/v1/local/engines')),
  choose: (engine: Choice) => call(http().PUT('/v1/local/engines/default', { body: { engine } })),
})
