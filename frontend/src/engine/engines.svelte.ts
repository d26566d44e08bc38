import type { Client } from '../api/client'
import { service } from '../api/service.svelte'
import { Loaded } from '../lib/task.svelte'
import { enginesApi, type Engines } from './calls'

/** The engines of a machine, once known. Call it while a component starts. */
export function loadEngines(client: Client) {
  // The checks and the form tell of a service or an engine that does not answer.
  const engines = new Loaded<Engines>()
  $effect(() => {
    if (service.online) void engines.load(enginesApi(client).list)
  })
  return engines
}

/** A chosen engine that has since gone leaves the other one to choose. */
export const hasChoice = (engines: Engines) => engines.present.some((engine) => engine !== engines.default)
