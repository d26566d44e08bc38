<!-- @component The log of one sandbox or, with none named, of all. -->
<script lang="ts">
  import { onDestroy, untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { State } from '../api/types'
  import { coalesce } from '../lib/coalesce'
  import { Loaded } from '../lib/task.svelte'
  import Traffic from '../network/Traffic.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Entry from './Entry.svelte'
  import { pageSize, readPages, type Listing } from './pages'

  let { app, sandbox }: { app: State; sandbox?: string } = $props()

  const client = getClient()
  const listing = new Loaded<Listing>()
  let search = $state('')
  let pages = $state(1)
  let shown = true

  const hosts = $derived(
    app.sandboxes.filter(({ isolation }) => isolation === 'host').map(({ name }) => name),
  )
  const relayed = $derived(
    app.sandboxes.find(({ name, isolation }) => name === sandbox && isolation !== 'host'),
  )
  const refresh = coalesce(async () => {
    if (!shown) return
    const query = { sandbox, search: search.trim(), limit: pageSize }
    await listing.load(() => readPages(pages, (before) => client.activity({ ...query, before })))
  }, 250)

  $effect(() => {
    void [service.activityRevision, search, pages]
    untrack(refresh)
  })
  onDestroy(() => (shown = false))
</script>

<input
  type="search"
  aria-label="Search activity"
  placeholder="Search activity"
  bind:value={search}
  oninput={() => (pages = 1)}
/>
{#if relayed}<Traffic sandbox={relayed} search={search.trim()} />{/if}
<ProblemNote problem={listing.problem} retry={refresh} />
{#if listing.value?.entries.length}
  <ul class="card" aria-label="Activity">
    {#each listing.value.entries as entry (entry.id)}
      <Entry {entry} showSandbox={!sandbox} host={!sandbox && hosts.includes(entry.sandbox)} />
    {/each}
  </ul>
  {#if listing.value.more}<button onclick={() => pages++}>Show older</button>{/if}
{:else if !listing.problem}
  <p class="empty dim" role="status">
    {#if !listing.value}Loading activity…{:else if search.trim()}Nothing matches that search in the log.{:else}No
      requests yet. Each command, new host or web page that an agent asks for shows here, with who decided.{/if}
  </p>
{/if}

<style>
  ul {
    padding: 0;
  }
</style>
