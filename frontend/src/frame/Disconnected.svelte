<script lang="ts">
  import { bridge } from '../api/desktop'
  import { runUI } from '../api/endpoint'
  import { service } from '../api/service.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'

  const { removed, kept, problem } = $derived(service.quit ?? {})
</script>

<main class="empty">
  {#if service.status === 'quit'}
    <h1>Paddock has quit</h1>
    {#if removed}<p class="dim">Removed, with their home folders: <b>{removed.join(', ')}</b>.</p>{/if}
    {#if kept}
      <p class="dim">{problem ? 'Still there' : 'Stopped'}, with their files: <b>{kept.join(', ')}</b>.</p>
    {/if}
    <ProblemNote {problem} />
    {#if !bridge}<p class="dim">Need it again? <Prose text={runUI} /></p>{/if}
  {:else if service.problem}
    <h1>Not connected</h1>
    <ProblemNote problem={service.problem} retry={bridge && (() => service.connect())} />
  {:else}
    <h1>Paddock</h1>
    <p class="dim" role="status">Connecting…</p>
  {/if}
</main>
