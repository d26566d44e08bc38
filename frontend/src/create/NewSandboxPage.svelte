<script lang="ts">
  import OnMachine from '../api/OnMachine.svelte'
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { State } from '../api/types'
  import { forget } from '../lib/remember'
  import { pageHref, sandboxHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import MachineChoice from '../remotes/MachineChoice.svelte'
  import RemoteNotes from '../remotes/RemoteNotes.svelte'
  import ServerReadiness from '../remotes/ServerReadiness.svelte'
  import { formKey } from './form'
  import NewSandbox from './NewSandbox.svelte'

  let { app }: { app: State } = $props()

  let adding = $state(false)
  let fresh = $state<string>()

  function created(name: string, at: string) {
    // Creating can take minutes, and the person may have moved on.
    if (router.route.page === 'new' && shownMachine.location === at) router.replace(sandboxHref(name))
  }
</script>

<h1>New sandbox</h1>
<MachineChoice page="new" bind:adding added={(name) => (fresh = name)} />
{#if !adding}
  {#key shownMachine.location}
    <OnMachine location={shownMachine.location}>
      {#if service.remote}
        <RemoteNotes remote={service.remote} />
        <ServerReadiness {app} fresh={fresh === shownMachine.location} />
      {/if}
      <NewSandbox {app} {created}>
        {#snippet actions()}<a class="button" href={pageHref()} onclick={() => forget(formKey)}>
            Cancel
          </a>{/snippet}
      </NewSandbox>
    </OnMachine>
  {/key}
{/if}
