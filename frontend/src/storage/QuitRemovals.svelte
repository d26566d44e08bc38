<!-- @component What Quit does to the files of sandboxes. -->
<script lang="ts">
  import type { State } from '../api/types'

  let { app }: { app: State } = $props()

  const mode = $derived(app.settings.cleanOnQuit)
  const removed = $derived(
    app.sandboxes.filter(({ ephemeral }) => ephemeral || mode !== 'nothing').map(({ name }) => name),
  )
</script>

{#if removed.length || mode === 'everything'}
  <div class="note warn col tight">
    {#if removed.length}<p>
        {mode === 'nothing' ? 'These are ephemeral, and' : 'As you have set, these sandboxes'} are removed with
        their homes: <b>{removed.join(', ')}</b>.
      </p>{/if}
    {#if mode === 'everything'}<p>All of Paddock’s images are removed, saved ones included.</p>{/if}
    <p>Shared folders, workspaces that hold files, checkpoints and work that is not applied stay.</p>
  </div>
{/if}
{#if removed.length < app.sandboxes.length}<p>
    {removed.length ? 'The others keep their files.' : 'Every sandbox keeps its files.'}
  </p>{/if}
