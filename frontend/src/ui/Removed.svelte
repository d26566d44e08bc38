<!-- @component Says what was last removed from a list, and puts it back. -->
<script lang="ts" generics="T">
  import type { Removals } from '../lib/removals.svelte'
  import ProblemNote from './ProblemNote.svelte'
  import Visible from './Visible.svelte'

  let { removals }: { removals: Removals<T> } = $props()

  const item = $derived(removals.latest)

  // The button that removed it has gone with its row.
  function inheritFocus(button: HTMLElement) {
    if (removals.fresh && document.activeElement === document.body) button.focus()
  }
</script>

<ProblemNote problem={removals.problem} />
{#if item !== undefined}
  <div class="row well" role="group" aria-label="Removed" aria-live="polite">
    <span class="grow clip">Removed <code><Visible text={removals.list.nameOf(item)} /></code></span>
    <button
      type="button"
      aria-disabled={removals.busy}
      onclick={() => removals.undo(item)}
      {@attach inheritFocus}
    >
      {removals.list.verbOf?.(item) ?? 'Undo'}
    </button>
    <button type="button" class="quiet" aria-label="Dismiss" onclick={() => removals.dismiss()}>✕</button>
  </div>
{/if}

<style>
  div {
    gap: 4px;
    padding-block: 4px;
    padding-right: 4px;
  }
</style>
