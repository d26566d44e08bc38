<!-- @component Connects to a server by one address, and shows how that goes. -->
<script lang="ts">
  import { service } from '../api/service.svelte'
  import Field from '../ui/Field.svelte'
  import AddCluster from './AddCluster.svelte'
  import { Adding } from './adding.svelte'
  import AddingStatus from './AddingStatus.svelte'
  import { completeAddress, suggestRemoteName } from './address'
  import { isCluster } from './cluster'

  interface Props {
    /** A refused remote that the new connection is to stand in for. */
    replaces?: string
    added: (name: string) => void
  }
  let { replaces, added }: Props = $props()

  const id = $props.id()
  const adding = new Adding()
  let typed = $state('')
  let typedName = $state<string>()
  /** Set while the form for a cluster shows, to the address that it begins with. */
  let cluster = $state<string>()

  const address = $derived(completeAddress(typed))
  const name = $derived(replaces ?? typedName ?? suggestRemoteName(address, adding.taken))

  async function add(event: SubmitEvent) {
    event.preventDefault()
    if (isCluster(address)) cluster = address
    else await adding.add({ name: name.trim(), address }, added)
  }
</script>

{#if cluster !== undefined}
  <AddCluster address={cluster} {added} back={() => (cluster = undefined)} />
{:else}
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
          <button type="button" onclick={() => adding.cancel()}>Cancel</button>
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
    <AddingStatus {adding} />
    {#if !replaces && !adding.busy}
      <div>
        <button type="button" class="quiet" onclick={() => (cluster = '')}>Use a Kubernetes cluster…</button>
      </div>
    {/if}
  </form>
{/if}
