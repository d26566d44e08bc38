<!-- @component Where in the sandbox the tab is, and the ways to somewhere else. -->
<script lang="ts">
  import { tilde } from '../lib/format'
  import Visible from '../ui/Visible.svelte'
  import type { Listing } from './calls'
  import Choice from './Choice.svelte'
  import { rootOf, steps } from './paths'

  interface Props {
    listing: Listing
    userHome: string
    container: boolean
    go: (path: string) => void
  }
  let { listing, userHome, container, go }: Props = $props()

  const modes = { rw: '', ro: ' (read-only)', copy: ' (copy)' }
  const insides = [
    { path: '/home/agent', label: 'The sandbox’s home folder' },
    { path: '/', label: 'The whole sandbox' },
  ]
  const roots = $derived([
    ...listing.roots.map(({ path, mode }) => ({ path, label: tilde(path, userHome) + modes[mode] })),
    ...(container ? insides : []),
  ])
  const root = $derived(
    rootOf(
      roots.map(({ path }) => path),
      listing.path,
    ),
  )
</script>

{#if roots.length > 1}
  <Choice label="Place" value={root} options={roots.map(({ path, label }) => [path, label])} choose={go} />
{/if}
<div class="grow steps" role="group" aria-label="Path">
  {#each steps(root, listing.path) as { name, path }, index (path)}
    {#if index > (root === '/' ? 1 : 0)}<span class="dim" aria-hidden="true">/</span>{/if}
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
    min-width: 120px;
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
