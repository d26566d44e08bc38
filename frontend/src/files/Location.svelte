<!-- @component Where in the sandbox the tab is, and the ways to somewhere else. -->
<script lang="ts">
  import { tilde } from '../lib/format'
  import Visible from '../ui/Visible.svelte'
  import type { Listing } from './calls'
  import Choice from './Choice.svelte'
  import { placeOf, steps } from './paths'

  interface Props {
    listing: Listing
    userHome: string
    container: boolean
    go: (path: string) => void
  }
  let { listing, userHome, container, go }: Props = $props()

  const modes = { rw: '', ro: ' (read-only)', copy: ' (copy)' }
  const insides = [
    { path: '/home/agent', label: 'The sandbox’s home' },
    { path: '/', label: 'The whole sandbox' },
  ]
  const places = $derived([
    ...listing.roots.map(({ path, mode }) => ({ path, label: tilde(path, userHome) + modes[mode] })),
    ...(container ? insides : []),
  ])
  const place = $derived(
    placeOf(
      places.map(({ path }) => path),
      listing.path,
    ),
  )
</script>

{#if places.length > 1}
  <Choice label="Place" value={place} options={places.map(({ path, label }) => [path, label])} choose={go} />
{/if}
<div class="grow steps" role="group" aria-label="Path">
  {#each steps(place, listing.path) as { name, path }, index (path)}
    {#if index > (place === '/' ? 1 : 0)}<span class="dim" aria-hidden="true">/</span>{/if}
    <button
      type="button"
      class="quiet clip"
      aria-current={path === listing.path ? 'location' : undefined}
      onclick={() => go(path)}
    >
      <Visible text={name} />
    </button>
  {/each}
</div>

<style>
  .steps {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    max-height: 64px;
    overflow-y: auto;
  }
  button {
    max-width: min(180px, 100%);
    padding: 3px 4px;
    outline-offset: -2px;
  }
  [aria-current] {
    color: var(--text);
  }
</style>
