<!-- @component Connects to a server by one address, and shows how that goes. -->
<script lang="ts">
  import { onDestroy } from 'svelte'
  import { local } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import { Task } from '../lib/task.svelte'
  import Dot from '../ui/Dot.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import { completeAddress, suggestRemoteName } from './address'
  import { remotesApi } from './calls'

  interface Props {
    /** A refused remote that the new connection is to stand in for. */
    replaces?: string
    added: (name: string) => void
  }
  let { replaces, added }: Props = $props()

  const id = $props.id()
  const adding = new Task()
  let typed = $state('')
  let typedName = $state<string>()
  // While it connects, its name is among the taken ones.
  let sentName = $state<string>()
  let cancel = new AbortController()

  const address = $derived(completeAddress(typed))
  const taken = $derived(service.remotes.map(({ name }) => name).filter((name) => name !== sentName))
  const name = $derived(replaces ?? typedName ?? suggestRemoteName(address, taken))
  const step = $derived(
    service.whole?.remotes?.findLast((remote) => remote.name === sentName && remote.state === 'connecting')
      ?.reason,
  )

  function add(event: SubmitEvent) {
    event.preventDefault()
    return adding.run(async () => {
      const { signal } = (cancel = new AbortController())
      sentName = name.trim()
      try {
        const remote = await remotesApi.add({ name: sentName, address }, signal)
        await service.until(local, ({ remotes = [] }) =>
          remotes.some((it) => it.name === remote.name && it.version),
        )
        if (!signal.aborted) added(remote.name)
      } catch (thrown) {
        if (!signal.aborted) throw thrown
      }
    })
  }

  onDestroy(() => cancel.abort())
</script>

<form class="col" aria-label="Add a remote" onsubmit={add}>
  <Field label={replaces ? 'New link' : 'Server'} control="{id}-address">
    <div class="row">
      <input
        id="{id}-address"
        class="mono grow"
        placeholder="ssh://build-box, or a pairing URL"
        autocomplete="off"
        spellcheck="false"
        maxlength="2048"
        aria-describedby="{id}-ways"
        readonly={adding.busy}
        bind:value={typed}
      />
      {#if adding.busy}
        <button type="button" onclick={() => cancel.abort()}>Cancel</button>
      {:else}
        <button class="primary" disabled={!address || !service.connected}>Connect</button>
      {/if}
    </div>
    <p id="{id}-ways" class="dim">
      Over SSH, Paddock uses your own config and keys, installs itself there and opens no port. For a link,
      run
      <code>paddock pair</code> on a server that listens.
    </p>
  </Field>
  {#if address && !replaces}
    <Field label="Call it" control="{id}-name">
      <input
        id="{id}-name"
        autocomplete="off"
        spellcheck="false"
        readonly={adding.busy}
        bind:value={() => name, (text) => (typedName = text)}
      />
    </Field>
  {/if}
  {#if adding.busy}
    <p class="row" role="status"><Dot tone="warn" /><span><Prose text={step || 'Connecting…'} /></span></p>
  {/if}
  <ProblemNote problem={adding.problem} />
</form>
