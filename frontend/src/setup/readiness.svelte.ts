import type { Client } from '../api/client'
import { service } from '../api/service.svelte'
import type { Check } from '../api/types'
import { setUp } from '../chat/setup.svelte'
import { Loaded } from '../lib/task.svelte'

/** The set-up checks and the set-up job. Make one while a component starts. */
export class Readiness {
  readonly checks = new Loaded<Check[]>()
  readonly job = $derived(service.state?.jobs.findLast((job) => !job.sandbox && !job.agent))

  readonly fixing = $derived(service.state?.remedy?.state === 'running')
  #followed = $state('')
  /** The fix under way, or the end of one that was followed here. An older one is no news. */
  readonly remedy = $derived(
    this.fixing || service.state?.remedy?.id === this.#followed ? service.state?.remedy : undefined,
  )

  readonly engineFails = $derived(this.#status('engine') === 'fail')
  // The image has a section of its own, and with no engine there is nothing to say of caps.
  readonly computer = $derived(
    this.checks.value?.filter(({ id }) => id !== 'image' && !(id === 'limits' && this.engineFails)),
  )
  readonly computerReady = $derived(this.computer?.every((check) => check.status !== 'fail') ?? false)
  readonly imageReady = $derived(
    this.#status('image') === 'ok' || (this.job?.state === 'done' && (this.checks.loading || setUp.builtIn)),
  )

  constructor(private readonly client: Client) {
    const finished = $derived(this.job?.state === 'done' ? this.job.id : '')
    const running = $derived(this.fixing ? service.state?.remedy?.id : undefined)
    const fixed = $derived(this.fixing ? '' : service.state?.remedy?.id)
    $effect(() => {
      if (running) this.follow(running)
    })
    $effect(() => {
      void [service.epoch, finished, fixed]
      // Halfway through a fix the checks would mislead, and could restart what it has stopped.
      if (!this.fixing) this.check()
    })
  }

  follow(job: string) {
    this.#followed = job
  }

  check() {
    void this.checks.load(this.client.checks)
  }

  /** After a change of engine, of which the last results say nothing. */
  checkAnew() {
    this.checks.clear()
    this.check()
  }

  #status(id: Check['id']) {
    return this.checks.value?.find((check) => check.id === id)?.status
  }
}
