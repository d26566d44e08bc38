<!-- @component What adding a cluster would do, and what it lacks for that. -->
<script lang="ts">
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import type { ClusterPlan } from './calls'

  let { plan }: { plan: ClusterPlan } = $props()

  const lists = $derived(
    Object.entries({ 'Paddock will create': plan.creates, 'Paddock will change': plan.changes }),
  )
</script>

<section class="col tight note well" aria-label="Plan">
  <p>
    The cluster is at <code>{plan.server}</code>.
    {#if plan.joins}Paddock is there already, and this computer uses that service.{/if}
  </p>
  {#each lists as [title, lines] (title)}
    {#if lines.length}
      <b>{title}</b>
      <ul aria-label={title}>
        {#each lines as line, index (index)}<li>{line}</li>{/each}
      </ul>
    {/if}
  {/each}
  {#each plan.notes as text, index (index)}<p class="dim"><Prose {text} /></p>{/each}
</section>
{#each plan.problems as problem, index (index)}<ProblemNote {problem} />{/each}

<style>
  section {
    overflow-wrap: anywhere;
  }
  li {
    display: list-item;
    margin-left: 16px;
    list-style: disc;
  }
</style>
