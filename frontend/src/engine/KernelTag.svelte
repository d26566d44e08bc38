<!-- @component Says whether a sandbox runs on its computer's kernel. -->
<script lang="ts">
  import { shownMachine } from '../api/shown.svelte'
  import type { Sandbox } from '../api/types'

  let { kernel }: { kernel: Sandbox['kernel'] } = $props()
</script>

{#if kernel === 'shared'}
  <span
    class="tag"
    title="It runs on the kernel of {shownMachine.title}, so a fault in that kernel could let a program out."
  >
    Shared kernel
  </span>
{:else if kernel === 'separate'}
  <span
    class="tag"
    title="It does not run on the kernel of {shownMachine.title}, but on one that it shares with its engine's other containers."
  >
    Separate kernel
  </span>
{/if}
