<!-- @component Says whether a sandbox runs on its computer's kernel. -->
<script lang="ts">
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'

  let { kernel }: { kernel: Sandbox['kernel'] } = $props()

  const machine = $derived(service.remote?.service.cluster ? 'its node' : shownMachine.title)
</script>

{#if kernel === 'shared'}
  <span
    class="tag"
    title="It runs on the kernel of {machine}, so a fault in that kernel could let a program out."
  >
    Shared kernel
  </span>
{:else if kernel === 'separate'}
  <span
    class="tag"
    title="It does not run on the kernel of {machine}, but on one of its engine's, which other containers may share."
  >
    Separate kernel
  </span>
{/if}
