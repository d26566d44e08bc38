<script lang="ts">
  import { getClient } from '../api/context'
  import Confirm from '../ui/Confirm.svelte'
  import { keysApi, type Secret } from './calls'
  import ChangeKey from './ChangeKey.svelte'
  import { audience } from './keys'

  let { key, sandboxes, keyring }: { key: Secret; sandboxes: string[]; keyring: boolean } = $props()

  const client = getClient()
  let changing = $state(false)
  let opener = $state<HTMLButtonElement>()

  function close() {
    changing = false
    opener?.focus()
  }
</script>

<div class="col">
  <div class="row">
    <div class="grow about">
      <p class="row wrap">
        <b>{key.id}</b>
        <span class={['tag', { warn: key.limited && !key.sandboxes.length }]}>{audience(key)}</span>
        {#if key.kept === 'unreadable'}<span class="tag bad">Cannot be read</span>
        {:else if key.kept === 'file' && keyring}<span class="tag warn">In the file</span>{/if}
      </p>
      <p class="dim">
        <code>{key.env}</code> goes to {key.hosts.join(', ')}{key.workspace
          ? `, for the workspace ${key.workspace}`
          : ''}
      </p>
    </div>
    <button bind:this={opener} aria-expanded={changing} onclick={() => (changing = !changing)}>Change</button>
    <Confirm
      opener="Remove…"
      title="Remove {key.id}?"
      verb="Remove"
      action={() => keysApi(client).remove(key.id)}
    >
      <p>Sandboxes lose it at once, and Paddock forgets its value. It stays valid where it was issued.</p>
    </Confirm>
  </div>
  {#if changing}<ChangeKey {key} {sandboxes} {close} />{/if}
</div>

<style>
  .about {
    overflow-wrap: anywhere;
  }
  .wrap {
    gap: 2px 8px;
  }
  .tag {
    flex: initial;
    white-space: normal;
  }
</style>
