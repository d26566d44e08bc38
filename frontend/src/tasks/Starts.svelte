<!-- @component The prompts that are on their way to being tasks, or that could not become one. -->
<script lang="ts">
  import ProblemNote from '../ui/ProblemNote.svelte'
  import type { Desk } from './desk.svelte'
  import StateIcon from './StateIcon.svelte'

  let { desk, edited }: { desk: Desk; edited: () => void } = $props()
</script>

{#each desk.starts as start (start.id)}
  <div class="card col tight" role="group" aria-label={start.problem ? 'Not started' : 'Starting'}>
    <div class="row">
      <StateIcon phase={start.problem ? 'failed' : 'working'} tone={start.problem ? 'bad' : 'good'} />
      <p class="grow clip" title={start.prompt}>{start.prompt}</p>
      {#if start.problem}
        <button onclick={() => desk.retry(start)}>Try again</button>
        <button
          onclick={() => {
            desk.edit(start)
            edited()
          }}
        >
          Edit
        </button>
      {:else}
        <span class="dim">Starting…</span>
      {/if}
    </div>
    <ProblemNote problem={start.problem} />
  </div>
{/each}
