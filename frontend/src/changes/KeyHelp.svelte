<!-- @component The button that lists the tab's keys. -->
<script lang="ts">
  import Keyboard from '@lucide/svelte/icons/keyboard'
  import Dialog from '../ui/Dialog.svelte'
  import { onKeys, shortcuts } from './keys'

  let open = $state(false)
  const show = () => (open = true)
</script>

<svelte:window onkeydown={onKeys({ '?': show })} />
<button type="button" class="quiet" aria-label="Keys" title="Keys (?)" aria-haspopup="dialog" onclick={show}>
  <Keyboard size={16} />
</button>
{#if open}
  <Dialog title="Keys" width={520} close={() => (open = false)}>
    <dl>
      {#each shortcuts as [keys, does] (does)}
        <dt class="row tight">
          {#each keys as key (key)}<kbd class="mono">{key}</kbd>{/each}
        </dt>
        <dd>{does}</dd>
      {/each}
    </dl>
    <p class="dim">
      With the mouse, click a line’s number to comment on it. For several, drag or Shift-click.
    </p>
  </Dialog>
{/if}

<style>
  button {
    display: flex;
    padding: 6px;
  }
  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    align-items: baseline;
    gap: 6px 14px;
  }
  kbd {
    padding: 0 6px;
    border: 1px solid var(--line);
    border-radius: 5px;
    background: var(--side);
  }
</style>
