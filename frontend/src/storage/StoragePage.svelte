<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { State } from '../api/types'
  import { byName, bytes } from '../lib/format'
  import { Loaded } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import { storageApi, type Storage, type Stored } from './calls'
  import CleanDialog from './CleanDialog.svelte'
  import StoredRow from './StoredRow.svelte'
  import { total } from './words'

  let { app }: { app: State } = $props()

  const client = getClient()
  // One with no words for being empty is then left out.
  const groups: { kind: Stored['kind']; title: string; empty?: string }[] = [
    { kind: 'engine', title: 'Engines that do not answer' },
    { kind: 'sandbox', title: 'Sandboxes', empty: 'No sandboxes.' },
    { kind: 'workspace', title: 'Workspaces that no sandbox uses' },
    { kind: 'leftover', title: 'Leftovers' },
    { kind: 'image', title: 'Images', empty: 'No images. Prepare one under Settings.' },
    { kind: 'set-up', title: 'Results of set-ups' },
    { kind: 'login', title: 'Logins of tasks' },
    { kind: 'checkpoints', title: 'Checkpoints', empty: 'No folder has checkpoints yet.' },
  ]
  const storage = new Loaded<Storage>()
  // It stands in for the first measured list, which takes a walk of all files.
  const outline = new Loaded<Storage>()
  const shown = $derived(storage.value ?? (storage.problem ? undefined : outline.value))
  const load = () => {
    if (!untrack(() => storage.value)) void outline.load(storageApi(client).listUnmeasured)
    return storage.load(storageApi(client).list)
  }
  // Measuring is slow, so only news that changes the list sets it off.
  const news = $derived(
    JSON.stringify([
      service.epoch,
      app.sandboxes.map(({ name, state }) => [name, state]),
      app.jobs.map(({ state }) => state),
    ]),
  )
  let heading = $state<HTMLElement>()

  $effect(() => {
    void news
    if (service.online) void load()
  })

  async function removed() {
    await load()
    heading?.focus()
  }
</script>

<div class="row">
  <h1 class="grow" tabindex="-1" bind:this={heading}>Storage</h1>
  <span class="dim" role="status">
    {#if storage.loading}Measuring…{:else if storage.value}{bytes(total(storage.value.items))} in all{/if}
  </span>
  <button disabled={!service.online} onclick={load}>Refresh</button>
  <CleanDialog cleaned={load} />
</div>
<p class="dim">What Paddock keeps. Your shared folders are not counted, and nothing here removes them.</p>
<ProblemNote problem={storage.problem} retry={load} />
{#if shown}
  {#each shown.problems as problem, at (at)}<ProblemNote {problem} />{/each}
  {#each groups as { kind, title, empty } (kind)}
    {const items = $derived(shown.items.filter((item) => item.kind === kind).sort(byName))}
    {#if items.length}
      <Section {title}>
        {#snippet actions()}<span class="dim">{storage.value ? bytes(total(items)) : ''}</span>{/snippet}
        <ul>
          {#each items as item (item.id)}<li>
              <StoredRow {item} measured={!!storage.value} saved={load} {removed} />
            </li>{/each}
        </ul>
      </Section>
    {:else if empty}
      <Section {title}><p class="dim">{empty}</p></Section>
    {/if}
  {/each}
{/if}

<style>
  li {
    padding: 8px 0;
    border-top: 1px solid var(--line);
  }
  li:last-child {
    padding-bottom: 0;
  }
</style>
