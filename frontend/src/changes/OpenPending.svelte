<!-- @component One change in a copy. It stays on the version that was opened, so that Apply brings what was read. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { Loaded } from '../lib/task.svelte'
  import Prose from '../ui/Prose.svelte'
  import { copiesApi, type Diff, type PendingChange } from './calls'
  import DiffPane from './DiffPane.svelte'

  interface Props {
    sandbox: string
    file: PendingChange
    name: string
    ticked: boolean
    busy: boolean
    apply: (file: PendingChange) => void
  }
  let { sandbox, file, name, ticked, busy, apply }: Props = $props()

  const client = getClient()
  const loaded = new Loaded<Diff>()
  let opened = $state.raw(untrack(() => file))
  const outdated = $derived(opened.hash !== file.hash)

  function open() {
    opened = file
    loaded.clear()
    void loaded.load(() => copiesApi(client).diff(sandbox, opened))
  }

  $effect(() => {
    // A held arrow key passes many files.
    const timer = setTimeout(open, 40)
    return () => clearTimeout(timer)
  })
  // A tick is for the newest version, so that is the one to show beside it.
  $effect(() => {
    if (ticked && outdated) untrack(open)
  })
</script>

<DiffPane {file} {name} {loaded} retry={open}>
  {#snippet action()}
    {#if !file.refusal}
      <button type="button" disabled={busy || outdated || !loaded.value} onclick={() => apply(opened)}>
        Apply this {file.change === 'deleted' ? 'deletion' : file.type}
      </button>
    {/if}
  {/snippet}
  {#snippet notes()}
    {#if outdated}
      <div class="note warn row" role="alert">
        <p class="grow">It has changed again since you opened it.</p>
        <button type="button" onclick={open}>Show the new version</button>
      </div>
    {/if}
    {#if file.refusal}
      <p class="note bad"><b>It cannot be applied.</b> <Prose text={file.refusal} /></p>
    {:else if file.conflict}
      <p class="note warn">
        <b>It has changed on your computer too.</b>
        {file.change === 'deleted'
          ? 'Apply keeps yours.'
          : 'Apply keeps yours, and saves this one beside it.'}
      </p>
    {/if}
  {/snippet}
</DiffPane>
