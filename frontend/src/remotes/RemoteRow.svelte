<script lang="ts">
  import { service } from '../api/service.svelte'
  import type { Remote } from '../api/types'
  import { count } from '../lib/format'
  import Dot from '../ui/Dot.svelte'
  import Prose from '../ui/Prose.svelte'
  import AddCluster from './AddCluster.svelte'
  import AddRemote from './AddRemote.svelte'
  import { isCluster } from './cluster'
  import RemoteNotes from './RemoteNotes.svelte'
  import RemoveRemote from './RemoveRemote.svelte'
  import TryNow from './TryNow.svelte'
  import { isPaired, remoteStatuses } from './words'

  let { remote }: { remote: Remote } = $props()

  let changing = $state(false)

  const status = $derived(remoteStatuses[remote.state])
  const sandboxes = $derived(
    service.whole?.sandboxes.filter(({ location }) => location === remote.name) ?? [],
  )
  const refused = $derived(
    [
      !remote.allows.folders && 'folders',
      !remote.allows.host && 'host isolation',
      !remote.allows.host && 'set-up fixes',
      !remote.allows.loopback && 'local ports',
    ].filter((what) => what !== false),
  )
</script>

<div class="row">
  <Dot tone={status.tone} />
  <div class="grow about">
    <p><b>{remote.name}</b> <code class="dim">{remote.address}</code></p>
    <p class="dim">
      <span role="status">{status.label}</span>
      {#if remote.version}· Paddock {remote.version} · {count(sandboxes.length, 'sandbox', 'sandboxes')}{/if}
    </p>
  </div>
  {#if remote.state === 'unreachable' || remote.state === 'refused'}<TryNow {remote} />{/if}
  {#if isCluster(remote.address)}
    <button type="button" aria-expanded={changing} onclick={() => (changing = !changing)}>Settings…</button>
  {/if}
  <RemoveRemote {remote} sandboxes={sandboxes.map(({ name }) => name)} />
</div>
{#if remote.reason}<p class={['note', remote.state === 'connecting' ? 'well' : 'bad']}>
    <Prose text={remote.reason} />
  </p>{/if}
<RemoteNotes {remote} />
{#if changing}
  <AddCluster address={remote.address} stored={remote.name} added={() => (changing = false)} />
{:else if remote.state === 'connected' && refused.length && !isCluster(remote.address)}
  <p class="dim">
    Paired devices cannot use this server’s {new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(
      refused,
    )}.
  </p>
{:else if remote.state === 'refused' && isPaired(remote)}
  <AddRemote replaces={remote.name} added={() => undefined} />
{/if}

<style>
  .about {
    overflow-wrap: anywhere;
  }
</style>
