<script lang="ts">
  import { local, shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { Remote } from '../api/types'
  import { count } from '../lib/format'
  import { pageHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Dot from '../ui/Dot.svelte'
  import Prose from '../ui/Prose.svelte'
  import AddRemote from './AddRemote.svelte'
  import { remotesApi } from './calls'
  import RemoteNotes from './RemoteNotes.svelte'
  import TryNow from './TryNow.svelte'
  import { isPaired, remoteStatuses } from './words'

  let { remote }: { remote: Remote } = $props()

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

  async function remove() {
    const { name } = remote
    await remotesApi.remove(name)
    if (shownMachine.location === name) router.replace(pageHref('settings', local))
  }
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
  <Confirm opener="Remove…" title="Remove {remote.name}?" verb="Remove" action={remove}>
    <p>
      This computer forgets the server. Its sandboxes run on there, with the copies of your folders and the
      keys that you gave it.
    </p>
    {#if sandboxes.length}<p>
        Apply their work first, or remove them: <b>{sandboxes.map(({ name }) => name).join(', ')}</b>.
      </p>{/if}
    {#if isPaired(remote)}<p class="dim">To add it again, you need a new pairing URL.</p>{/if}
  </Confirm>
</div>
{#if remote.reason}<p class={['note', remote.state === 'connecting' ? 'well' : 'bad']}>
    <Prose text={remote.reason} />
  </p>{/if}
<RemoteNotes {remote} />
{#if remote.state === 'connected' && refused.length}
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
