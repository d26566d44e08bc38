<!-- @component How the copies differ from their folders by no doing of the agent's. -->
<script lang="ts">
  import type { Schemas } from '../api/types'
  import Dialog from '../ui/Dialog.svelte'
  import Prose from '../ui/Prose.svelte'
  import type { Place } from './calls'
  import FootLink from './FootLink.svelte'
  import { omissions } from './omissions'
  import Verdicts from './Verdicts.svelte'
  import type { Verdict } from './words'

  let { copies, nameOf }: { copies: Schemas['CopyFacts'][]; nameOf: (file: Place) => string } = $props()

  let open = $state(false)
  const notes = $derived(copies.flatMap(({ notes }) => notes))
  const leftOut = $derived(
    copies.flatMap(({ folder, notSent }) =>
      notSent.map(({ path, reason }): Verdict => ({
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
      <Verdicts label="Not copied" items={leftOut} verdict={(verdict) => verdict} />
    {/if}
  </Dialog>
{/if}
