<script lang="ts">
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import { bytes } from '../lib/format'
  import { Loaded, Task } from '../lib/task.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import Visible from '../ui/Visible.svelte'
  import { storageApi, type Cleaned, type Stored } from './calls'
  import { nameOf } from './words'

  let { cleaned }: { cleaned: () => Promise<void> } = $props()

  const client = getClient()
  const reaches = [
    { value: 'unused', label: 'What nothing uses' },
    { value: 'all', label: 'Everything' },
  ]
  const plan = new Loaded<Cleaned>()
  const cleaning = new Task()
  let open = $state(false)
  let reach = $state('unused')
  let checkpoints = $state(false)
  let force = $state(false)
  let result = $state.raw<Cleaned>()

  const request = $derived({ all: reach === 'all', checkpoints, force: force && reach === 'all' })
  const shown = $derived(result ?? (plan.loading || plan.problem ? undefined : plan.value))
  const unapplied = $derived(shown?.problems.some(({ code }) => code === 'unapplied'))
  const status = $derived.by(() => {
    if (result) return `Removed ${bytes(result.size)}.`
    if (cleaning.busy) return 'Removing…'
    if (plan.loading) return 'Looking…'
    return shown?.removed.length ? `${bytes(shown.size)}. This cannot be undone.` : ''
  })

  function look() {
    const body = { ...request, dryRun: true }
    void plan.load(() => storageApi(client).clean(body))
  }

  function show() {
    open = true
    if (cleaning.busy) return
    reach = 'unused'
    checkpoints = force = false
    cleaning.problem = result = undefined
    look()
  }

  async function clean(agreed: Stored[]) {
    await cleaning.run(async () => {
      result = await storageApi(client).clean({ ...request, listed: agreed.map(({ id }) => id) })
      await cleaned()
    })
    if (cleaning.problem || result?.problems.length) open = true
  }
</script>

{#snippet list(title: string, items: Stored[])}
  {#if items.length}
    <h3>{title}</h3>
    <ul class="col tight" aria-label={title}>
      {#each items as item, at (at)}
        <li class="row">
          <div class="grow">
            <p><span class="dim">{item.kind}</span> <Visible text={nameOf(item, service.userHome)} /></p>
            {#if item.kept}<p class="small dim">{item.kept}</p>{/if}
          </div>
          {bytes(item.size)}
        </li>
      {/each}
    </ul>
  {/if}
{/snippet}

<button type="button" disabled={!service.online} onclick={show}>Clean up…</button>
{#if open}
  <Dialog
    title="Clean up"
    width={520}
    close={() => (open = false)}
    closeLabel={result && 'Close'}
    working={cleaning.busy ? status : ''}
    {status}
  >
    {#if !result}
      <fieldset class="col" disabled={cleaning.busy} onchange={look}>
        <Segmented label="What to remove" options={reaches} bind:value={reach} />
        <label class="row tight">
          <input type="checkbox" bind:checked={checkpoints} />
          Also the checkpoints of folders that no remaining sandbox has
        </label>
        {#if unapplied || request.force}
          <label class="row tight">
            <input type="checkbox" bind:checked={force} />
            Discard the work that is not applied
          </label>
        {/if}
      </fieldset>
    {/if}
    {#if shown}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="well col lists" role="group" aria-label="The list" tabindex="0">
        {#if !shown.removed.length}<p>
            {result ? 'Nothing was removed.' : 'There is nothing to remove.'}
          </p>{/if}
        {@render list(result ? 'Removed' : 'To be removed', shown.removed)}
        {#if request.all}{@render list(result ? 'Kept' : 'To stay', shown.kept)}{/if}
      </div>
      {#each shown.problems.filter(({ code }) => code !== 'unapplied') as problem, at (at)}
        <ProblemNote {problem} />
      {/each}
    {/if}
    <p class="dim">Shared folders, workspaces that hold files, keys and your own images stay.</p>
    <ProblemNote problem={plan.problem} retry={look} />
    <ProblemNote problem={cleaning.problem} />
    {#snippet actions()}
      {#if !result}
        <button
          type="button"
          class="danger"
          disabled={!shown?.removed.length || cleaning.busy}
          onclick={() => shown && clean(shown.removed)}
        >
          Remove
        </button>
      {/if}
    {/snippet}
  </Dialog>
{/if}

<style>
  .lists {
    gap: 6px;
    max-height: 38vh;
    overflow-y: auto;
  }
</style>
