<!-- @component A project in the sidebar, with its sandboxes on every machine. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import { local, shownMachine } from '../api/shown.svelte'
  import type { Approval } from '../api/types'
  import { projectHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import { opened } from '../tasks/opened'
  import type { Group } from '../tasks/projects'
  import { approvalsOf } from '../tasks/state'
  import SandboxLink from './SandboxLink.svelte'

  let { project, approvals, search }: { project: Group; approvals: Approval[]; search: string } = $props()

  const { name, folder, holder, sandboxes } = $derived(project)
  const matches = (text: string) => text.toLowerCase().includes(search)
  const found = $derived(sandboxes.filter((it) => matches(name) || matches(it.name)))
  const folded = $derived(!search && opened.isFolded(project))
  const asks = $derived(sandboxes.some((it) => approvalsOf(it, approvals).length))
  const current = $derived(
    shownMachine.location === holder && router.route.page === 'project' && router.route.folder === folder,
  )
  const Chevron = $derived(folded ? ChevronRight : ChevronDown)
</script>

{#if found.length || matches(name)}
  <div class="heading">
    <button
      class="quiet"
      aria-label="Sandboxes of {name}"
      aria-expanded={!folded}
      onclick={() => opened.fold(project, !folded)}
    >
      <Chevron size={14} aria-hidden="true" />
    </button>
    <a
      class="item row"
      href={projectHref(folder, holder)}
      title={folder}
      aria-current={current ? 'page' : undefined}
    >
      <b class="grow clip">{name}</b>
      {#if holder !== local}<span class="dim small clip">on {holder}</span>{/if}
      {#if folded && found.length}<span class={asks ? 'tag warn' : 'dim'}>{found.length}</span>{/if}
    </a>
  </div>
  {#if !folded && found.length}
    <ul aria-label={name}>
      {#each found as sandbox (`${sandbox.location} ${sandbox.name}`)}
        <SandboxLink {sandbox} {approvals} {search} showMachine={holder === local} />
      {/each}
    </ul>
  {/if}
{/if}

<style>
  .heading {
    display: grid;
    grid-template-columns: 24px minmax(0, 1fr);
  }
  button {
    display: grid;
    place-items: center;
    padding: 0;
    outline-offset: -2px;
  }
  ul {
    padding: 2px 0 6px 10px;
  }
</style>
