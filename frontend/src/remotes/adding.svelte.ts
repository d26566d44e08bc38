import { onDestroy } from 'svelte'
import { service } from '../api/service.svelte'
import { local } from '../api/shown.svelte'
import type { Schemas } from '../api/types'
import { Task } from '../lib/task.svelte'
import { remotesApi } from './calls'

/** One form's attempts to connect to a remote, which end with the form. Make one while a component starts. */
export class Adding extends Task {
  #name = $state<string>()
  #attempt = new AbortController()

  /** The names of the other remotes. While it connects, its own is listed too. */
  readonly taken = $derived(service.remotes.map(({ name }) => name).filter((name) => name !== this.#name))
  readonly step = $derived(
    service.whole?.remotes?.findLast(({ name, state }) => name === this.#name && state === 'connecting')
      ?.reason,
  )

  constructor() {
    super()
    onDestroy(() => this.cancel())
  }

  add(request: Schemas['AddRemote'], added: (name: string) => void) {
    return this.run(async () => {
      const { signal } = (this.#attempt = new AbortController())
      this.#name = request.name
      try {
        const remote = await remotesApi.add(request, signal)
        await service.until(local, ({ remotes = [] }) =>
          remotes.some((it) => it.name === remote.name && it.version),
        )
        if (!signal.aborted) added(remote.name)
      } catch (thrown) {
        if (!signal.aborted) throw thrown
      }
    })
  }

  cancel() {
    this.#attempt.abort()
  }
}
