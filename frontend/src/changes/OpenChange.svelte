<!-- @component One changed file since a checkpoint. Another file gets another instance. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { coalesce } from '../lib/coalesce'
  import { Loaded } from '../lib/task.svelte'
  import { historyApi, type Change, type Diff } from './calls'
  import DiffPane from './DiffPane.svelte'
  import { unlessSame } from './refresh.svelte'

  interface Props {
    sandbox: string
    since: string
    file: Change
    name: string
    /** Grows whenever the list has been read again. */
    looks: number
    undo: () => void
    versions: () => void
  }
  let { sandbox, since, file, name, looks, undo, versions }: Props = $props()

  const client = getClient()
  const loaded = new Loaded<Diff>()
  const fetch = untrack(() => historyApi(client).diff.bind(null, sandbox, since, file))
  const load = coalesce(() => loaded.load(async () => unlessSame(loaded.value, await fetch())), 0)

  $effect(() => {
    void looks
    // A held arrow key passes many files, and each diff costs a look at the folder.
    const timer = setTimeout(load, 40)
    return () => clearTimeout(timer)
  })
</script>

<DiffPane {file} {name} {loaded} retry={load}>
  {#snippet action()}
    {#if file.type === 'file' || file.type === 'link'}
      <button type="button" class="quiet" aria-haspopup="dialog" onclick={versions}>Versions…</button>
    {/if}
    {#if !file.unprotected && file.by !== 'you'}
      <button type="button" onclick={undo}>
        {file.type === 'git' ? 'Restore .git' : `Undo this ${file.type}`}
      </button>
    {/if}
  {/snippet}
</DiffPane>
