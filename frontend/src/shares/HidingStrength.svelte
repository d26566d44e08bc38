<!-- @component Says how far hiding can be relied on in these folders. -->
<script lang="ts">
  import type { Folder } from '../api/types'

  let { folders }: { folders: Folder[] } = $props()
</script>

<p class="dim">
  {#if folders.some(({ mode }) => mode === 'copy')}Hidden files never enter a copy.{/if}
  {#if folders.some(({ mode }) => mode !== 'copy')}
    In a live or read-only folder hiding is weaker than in a copy: a file that you save or create can be read
    for a moment, until Paddock masks it again.
  {/if}
</p>
