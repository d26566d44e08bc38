<!-- @component Says how far hiding can be relied on in these folders. -->
<script lang="ts">
  import { shownMachine } from '../api/shown.svelte'
  import type { Folder } from '../api/types'

  let { folders, drafted = false }: { folders: Folder[]; drafted?: boolean } = $props()

  // What travels to a remote is a copy, also if it is read-only.
  const copied = ({ mode, sent, onServer }: Folder) =>
    mode === 'copy' || !!sent || (drafted && !!shownMachine.remote && !onServer)
</script>

<p class="dim">
  {#if folders.some(copied)}Hidden files never enter a copy.{/if}
  {#if !folders.every(copied)}
    In a live or read-only folder hiding is weaker than in a copy: a file that you save or create can be read
    for a moment, until Paddock masks it again.
  {/if}
</p>
