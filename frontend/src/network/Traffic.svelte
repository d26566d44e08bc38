<!-- @component The hosts that a sandbox has wanted, the latest first. -->
<script lang="ts">
  import { onDestroy, untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'
  import { coalesce } from '../lib/coalesce'
  import { sandboxSettingsHref } from '../settings/address'
  import { Loaded } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { networkApi } from './calls'
  import { inOrderOf, targetOf, type HostRule, type Traffic } from './hosts'
  import TrafficRow from './TrafficRow.svelte'

  let { sandbox, search }: { sandbox: Sandbox; search: string } = $props()

  const client = getClient()
  const listing = new Loaded<[Traffic[], HostRule[]]>()
  let room = $state(5)
  // Under the pointer the rows keep their places, or a program could slip another host under a click on Allow.
  let order = $state.raw<string[]>([])
  let mounted = true

  const mode = $derived(sandbox.net)
  const [traffic, rules] = $derived(listing.value ?? [[], []])
  const found = $derived(
    inOrderOf(
      order,
      traffic.filter((entry) => targetOf(entry).includes(search.toLowerCase())),
    ),
  )
  const own = $derived(
    rules.filter((rule) => rule.sandbox && (rule.origin === 'person' || rule.origin === 'answer')),
  )
  const refresh = coalesce(async () => {
    if (mounted)
      await listing.load(() =>
        Promise.all([networkApi(client).traffic(sandbox.name), networkApi(client).rules(sandbox.name)]),
      )
  }, 500)

  $effect(() => {
    void [service.trafficRevision, service.hostRulesRevision, mode]
    untrack(refresh)
  })
  onDestroy(() => (mounted = false))
</script>

<ProblemNote problem={listing.problem} retry={refresh} />
{#if found.length}
  <section
    class="col"
    aria-label="Hosts"
    onpointerenter={() => (order = found.map(targetOf))}
    onpointerleave={() => (order = [])}
  >
    <h2>Hosts</h2>
    {#if sandbox.net === 'none'}
      <p class="note warn">
        The network is off, so no rule lets anything through. Turn it on in
        <a href={sandboxSettingsHref(sandbox.name, 'Network')}>this sandbox’s settings</a>.
      </p>
    {/if}
    <ul class="card">
      {#each found.slice(0, room) as entry (targetOf(entry))}
        <TrafficRow {entry} rule={own.find(({ host }) => host === targetOf(entry))} />
      {/each}
    </ul>
    {#if found.length > room}<button onclick={() => (room += 50)}>
        Show more of the {found.length} hosts
      </button>{/if}
  </section>
  <h2>Requests</h2>
{/if}

<style>
  ul {
    padding: 0;
  }
  a {
    color: inherit;
  }
</style>
