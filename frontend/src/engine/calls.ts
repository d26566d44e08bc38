import { call, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type Engines = Schemas['Engines']
export type Engine = Engines['default']

export const engineTitles: Record<Engine, string> = { podman: 'Podman', docker: 'Docker' }
export const engineOptions = (['podman', 'docker'] as const).map((value) => ({
  value,
  label: engineTitles[value],
}))

export const enginesApi = ({ http }: Client) => ({
  list: () => call(http().GET('/v1/local/engines')),
  choose: (engine: Engine) => call(http().PUT('/v1/local/engines/default', { body: { engine } })),
})
