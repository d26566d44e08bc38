<script lang="ts">
  import type { Sandbox } from '../api/types'
  import { bytes, count } from '../lib/format'
  import Prose from '../ui/Prose.svelte'

  let { limits }: { limits: Sandbox['limits'] } = $props()

  const caps = $derived([
    { label: 'CPU', limit: limits.cpus, text: count(limits.cpus.value, 'core') },
    { label: 'Memory', limit: limits.memory, text: bytes(limits.memory.value) },
    { label: 'Processes', limit: limits.pids, text: String(limits.pids.value) },
  ])
</script>

<dl>
  {#each caps as { label, limit, text } (label)}
    <dt class="dim">{label}</dt>
    <dd>
      {limit.value ? text : 'No cap'}
      {#if limit.value && limit.held !== 'enforced'}
        <span class="tag warn">not enforced</span> <span class="dim"><Prose text={limit.reason} /></span>
      {/if}
    </dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: 84px 1fr;
    gap: 6px 10px;
  }
</style>
