<!-- @component What Quit stops on this computer, whichever machine is shown. -->
<script lang="ts">
  import { narrow } from '../api/narrow'
  import { local } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { State } from '../api/types'
  import QuitRemovals from '../storage/QuitRemovals.svelte'

  /** Leaves out the advice to close the window, which the person has just tried. */
  let { closing = false }: { closing?: boolean } = $props()

  const active = (state?: State) =>
    state?.sandboxes.filter(({ state }) => state !== 'stopped' && state !== 'failed') ?? []
  const app = $derived(service.whole && narrow(service.whole, local))
  const running = $derived(active(app).map(({ name }) => name))
  const elsewhere = $derived(active(service.whole).length > running.length)
</script>

{#if app && service.connected}
  <p>
    {#if running.length}These sandboxes stop, with the agents in them: <b>{running.join(', ')}</b>.
    {:else}No sandbox is running{elsewhere ? ' on this computer' : ''}. The background service stops.{/if}
  </p>
  {#if elsewhere}<p>Sandboxes on remotes run on.</p>{/if}
  <QuitRemovals {app} />
  {#if app.jobs.some(({ state }) => state === 'running')}<p>
      The image that is being prepared is left unfinished.
    </p>{/if}
  {#if running.length && !closing}<p class="dim">To leave them running, close the window instead.</p>{/if}
{:else}
  <p>Paddock’s service is not answering. If it cannot be started, sandboxes are left as they are.</p>
{/if}
