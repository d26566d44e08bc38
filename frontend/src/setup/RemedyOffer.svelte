<!-- @component A check's fix: first what it would run, and only then the button that runs it. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import { Task } from '../lib/task.svelte'
  import CopyBlock from '../ui/CopyBlock.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { setupApi, type Remedy } from './calls'
  import type { Readiness } from './readiness.svelte'
  import { reveal } from './reveal'

  let { remedy, readiness }: { remedy: Remedy; readiness: Readiness } = $props()

  const client = getClient()
  let open = $state(false)
  const applying = new Task()
  const refused = $derived(service.remote?.allows.host === false)
  // A server would ask for the password on its own screen.
  const byHand = $derived(refused || remedy.asks === 'terminal' || (!!remedy.asks && !!shownMachine.remote))
  const busy = $derived(applying.busy || readiness.fixing || readiness.checks.loading)

  function apply() {
    if (busy) return
    void applying.run(async () => {
      try {
        readiness.follow((await setupApi(client).applyRemedy(remedy)).id)
        open = false
      } catch (thrown) {
        readiness.check()
        throw thrown
      }
    })
  }
</script>

<div>
  <button aria-expanded={open} onclick={() => (open = !open)}>{remedy.title}…</button>
</div>
{#if open}
  <div class="col" role="group" aria-label={remedy.title} {@attach reveal}>
    <CopyBlock
      label={(byHand ? 'Run this in a terminal' : 'What Paddock will run') +
        (shownMachine.remote ? ` on ${shownMachine.remote}` : '')}
      text={remedy.command}
    />
    {#if remedy.caution}<p class="note warn">{remedy.caution}</p>{/if}
    <ProblemNote problem={applying.problem} />
    <div class="row">
      {#if byHand}
        <span class="grow dim">
          {#if refused}This server lets no paired device run its fixes.
          {:else}It takes root, and Paddock has no way to ask for your password here.{/if}
        </span>
        <button class="primary" aria-disabled={busy} onclick={() => busy || readiness.check()}>
          I have run it
        </button>
      {:else}
        <span class="grow dim" role="status">
          {#if applying.busy}Starting…{:else if remedy.asks}The system will ask for your password.{/if}
        </span>
        <button class="primary" aria-disabled={busy} onclick={apply}>Run it</button>
      {/if}
    </div>
  </div>
{/if}
