<!-- @component How the copies differ from their folders by no doing of the agent's. -->
<script lang="ts">
  import type { Schemas } from '../api/types'
  import Dialog from '../ui/Dialog.svelte'
  import Prose from '../ui/Prose.svelte'
  import type { SharedPath } from './calls'
  import FootLink from './FootLink.svelte'
  import { omissions } from './omissions'
  import PathResults from './PathResults.svelte'
  import type { PathResult } from './words'

  let { copies, nameOf }: { copies: Schemas['CopyFacts'][]; nameOf: (file: SharedPath) => string } = $props()

  let open = $state(false)
  const notes = $derived(copies.flatMap(({ notes }) => notes))
  const leftOut = $derived(
    copies.flatMap(({ folder, notSent }) =>
      notSent.map(({ path, reason }): PathResult => ({
        path: nameOf({ folder, path }),
        word: omissions[reason],
        tone: 'warn',
      })),
    ),
  )
</script>

{#if notes.length || leftOut.length}<FootLink
    text="What the copy leaves out"
    onclick={() => (open = true)}
  />{/if}
{#if open}
  <Dialog title="What the copy leaves out" width={600} close={() => (open = false)}>
    {#each notes as note, index (index)}<p><Prose text={note} /></p>{/each}
    {#if leftOut.length}
      <p class="dim">The sandbox never got these, so Apply does not take them for deleted.</p>
      <PathResults label="Not copied" items={leftOut} resultOf={(result) => result} />
    {/if}
  </Dialog>
{/if}
