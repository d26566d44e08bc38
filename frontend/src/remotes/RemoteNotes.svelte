<!-- @component What there is to fix on a server that works. -->
<script lang="ts">
  import type { Remote } from '../api/types'
  import Prose from '../ui/Prose.svelte'

  let { remote }: { remote: Remote } = $props()
</script>

{#each [remote.mismatch, remote.notice] as text, index (index)}
  {#if text}<p class="note warn"><Prose {text} /></p>{/if}
{/each}
