<script lang="ts">
  import type { Limit } from '../api/types'
  import Bar from '../ui/Bar.svelte'

  interface Props {
    label: string
    used: number
    limit: Limit
    alone: string
    ofCap: string
  }
  let { label, used, limit, alone, ofCap }: Props = $props()
</script>

<div class="meter small dim">
  {#if limit.value && limit.held === 'enforced'}
    {label}
    {ofCap}
    <Bar role="meter" {label} value={used} max={limit.value} text={ofCap} />
  {:else}
    {label}
    {alone}
    <p>{limit.value ? 'cap not enforced' : 'no cap'}</p>
  {/if}
</div>

<style>
  .meter {
    flex: none;
    min-width: 116px;
    font-variant-numeric: tabular-nums;
  }
</style>
