<!-- @component Chooses one of the tab's views, or a turn. Where turns are many, they are in a menu. -->
<script lang="ts">
  import { tail } from '../lib/visible'
  import Segmented from '../ui/Segmented.svelte'
  import type { Turn } from './calls'

  interface Props {
    views: { value: string; label: string }[]
    turns: Turn[]
    /** A view's value, or a turn's since. */
    value: string
  }
  let { views, turns, value = $bindable() }: Props = $props()

  const mostInRow = 2
  const inRow = $derived(turns.length > mostInRow ? [] : turns)
  const options = $derived([
    ...views.slice(0, 1),
    ...inRow.map(({ since, number }) => ({ value: since, label: `Turn ${number}` })),
    ...views.slice(1),
  ])
  const isTurn = $derived(turns.some(({ since }) => since === value))
</script>

<Segmented label="View" {options} bind:value />
{#if turns.length > mostInRow}
  <select
    aria-label="Turn"
    class={{ chosen: isTurn }}
    bind:value={() => (isTurn ? value : ''), (since) => (value = since)}
  >
    <option value="" disabled>{turns.length} turns</option>
    {#each turns.toReversed() as { since, number, prompt } (number)}
      <option value={since}>Turn {number}{prompt && `: ${tail(prompt.slice(0, 60), 60)}`}</option>
    {/each}
  </select>
{/if}

<style>
  select {
    width: 130px;
    padding: 5px 8px;
    color: var(--dim);
    text-overflow: ellipsis;
  }
  .chosen {
    color: var(--text);
    font-weight: 600;
  }
</style>
