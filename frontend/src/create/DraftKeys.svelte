<!-- @component The files with keys in folders that are about to be shared. -->
<script lang="ts">
  import KeyFiles from '../shares/KeyFiles.svelte'
  import ShownFiles from '../shares/ShownFiles.svelte'
  import type { Draft } from './draft.svelte'

  let { draft, host }: { draft: Draft; host: boolean } = $props()

  const top = $derived(draft.facts.get(draft.folders[0]?.path ?? '')?.path ?? '')
  const paths = $derived(draft.keyFiles.filter((path) => host || !draft.show.includes(path)))
</script>

<KeyFiles {paths} {top} exposed={host} show={(path) => draft.setShown(path, true)} />
{#if !host}<ShownFiles entries={draft.show} {top} unshow={(path) => draft.setShown(path, false)} />{/if}
