<!-- @component The servers that this computer has added. -->
<script lang="ts">
  import { service } from '../api/service.svelte'
  import { pageHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import Section from '../ui/Section.svelte'
  import AddRemote from './AddRemote.svelte'
  import RemoteRow from './RemoteRow.svelte'

  let adding = $state(false)
</script>

<Section title="Remotes">
  {#snippet actions()}
    <button aria-expanded={adding} onclick={() => (adding = !adding)}>Add a remote…</button>
  {/snippet}
  {#if service.remotes.length}
    <ul class="col" aria-label="Remotes">
      {#each service.remotes as remote (remote.name)}<li class="col"><RemoteRow {remote} /></li>{/each}
    </ul>
  {:else if !adding}
    <p class="dim">
      Any Linux machine of yours, or a Kubernetes cluster, can run sandboxes, which work on while this
      computer sleeps.
    </p>
  {/if}
  <!-- Its own settings hold its checks and its image. -->
  {#if adding}
    <div {@attach (form) => form.querySelector('input')?.focus()}>
      <AddRemote added={(name) => router.go(pageHref('settings', name))} />
    </div>
  {/if}
</Section>

<style>
  li {
    gap: 8px;
  }
</style>
