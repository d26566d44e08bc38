<script lang="ts">
  import { service } from '../api/service.svelte'
  import type { State } from '../api/types'
  import GiveKeys from '../remotes/GiveKeys.svelte'
  import Section from '../ui/Section.svelte'
  import Visible from '../ui/Visible.svelte'
  import AddKey from './AddKey.svelte'
  import ImportKeys from './ImportKeys.svelte'
  import KeyringProblem from './KeyringProblem.svelte'
  import KeyRow from './KeyRow.svelte'

  let { app }: { app: State } = $props()

  const stored = $derived(app.keys.secrets)
  // With host isolation there is no relay to add a key.
  const sandboxes = $derived(
    app.sandboxes.filter(({ isolation }) => isolation === 'container').map(({ name }) => name),
  )
</script>

<h1>Keys</h1>
<p class="dim">
  A sandbox holds only a placeholder. Paddock puts the real key into requests to that key’s hosts. A change
  reaches a sandbox’s next command; restart an agent or a shell to give it a new variable.
</p>
{#if service.remote}<p class="note well">
    The keys on this page are stored on {service.remote.name}, for the sandboxes there.
  </p>{/if}
<KeyringProblem keys={app.keys} />
<Section title="Stored keys">
  {#snippet actions()}<span class={['tag', { warn: !app.keys.keyring }]}>
      {app.keys.keyring ? 'System keyring' : 'Private file'}
    </span>{/snippet}
  {#if stored.length}
    <ul aria-label="Keys">
      {#each stored as key (key.id)}<li><KeyRow {key} {sandboxes} keyring={app.keys.keyring} /></li>{/each}
    </ul>
  {:else}
    <p>No keys yet. Without one, an agent offers its own login, which lives in that sandbox’s home folder.</p>
  {/if}
  <p class="dim where"><Visible text={app.keys.where} kind="output" /></p>
</Section>
{#if service.remote}<GiveKeys remote={service.remote} />{/if}
<AddKey {stored} {sandboxes} />
<ImportKeys {sandboxes} />

<style>
  li {
    padding: 8px 0;
    border-top: 1px solid var(--line);
  }
  li:last-child {
    border-bottom: 1px solid var(--line);
  }
  .where {
    overflow-wrap: anywhere;
  }
</style>
