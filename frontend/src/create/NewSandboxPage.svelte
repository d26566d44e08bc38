<script lang="ts">
  import OnMachine from '../api/OnMachine.svelte'
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { State } from '../api/types'
  import { pageHref, sandboxHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import MachineChoice from '../remotes/MachineChoice.svelte'
  import RemoteNotes from '../remotes/RemoteNotes.svelte'
  import ServerReadiness from '../remotes/ServerReadiness.svelte'
  import { Draft } from './draft.svelte'
  import NewSandbox from './NewSandbox.svelte'

  let { app }: { app: State } = $props()

  // Outside the form, so that the folders outlast a change of machine.
  const draft = new Draft()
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
      <NewSandbox {app} {draft} {created}>
        {#snippet actions()}<a class="button" href={pageHref()}>Cancel</a>{/snippet}
      </NewSandbox>
    </OnMachine>
  {/key}
{/if}
