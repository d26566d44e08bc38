<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open'
  import Inbox from '@lucide/svelte/icons/inbox'
  import { local } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { State } from '../api/types'
  import { count } from '../lib/format'
  import { pageHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import PaletteButton from '../palette/PaletteButton.svelte'
  import { opened } from '../tasks/opened'
  import { arrange, keyOf } from '../tasks/projects'
  import ProjectGroup from './ProjectGroup.svelte'
  import SandboxGroup from './SandboxGroup.svelte'
  import Side from './Side.svelte'

  let { app, whole, skip }: { app: State; whole: State; skip: () => void } = $props()

  let typed = $state('')
  let list = $state<HTMLElement>()

  const route = $derived(router.route)
  const { approvals } = $derived(whole)
  const { projects, rest } = $derived(arrange(whole, opened.all))
  const on = (machine: string) => rest.filter(({ location }) => location === machine)
  const waiting = $derived(whole.approvals.length)
  const many = $derived(whole.sandboxes.length > 8)
  const search = $derived(many ? typed.trim().toLowerCase() : '')
  const current = (here: boolean) => (here ? 'page' : undefined)

  function openFirst({ key }: KeyboardEvent) {
    if (key === 'Enter' && search)
      (list?.querySelector<HTMLElement>('li a') ?? list?.querySelector('a'))?.click()
  }
</script>

<Side label="Paddock">
  <button class="skip" onclick={skip}>Go to the page</button>
  <div class="top">
    <a class="button primary grow" href={pageHref('new')}>New sandbox</a>
    <PaletteButton />
  </div>
  <a class="item row" href={pageHref('approvals')} aria-current={current(route.page === 'approvals')}>
    <Inbox size={14} aria-hidden="true" />
    <span class="grow">Approvals</span>
    {#if waiting}<span class="tag warn">{waiting}</span>{/if}
  </a>
  <a
    class="item row"
    href={pageHref('projects')}
    aria-current={current(route.page === 'project' && !route.folder)}
  >
    <FolderOpen size={14} aria-hidden="true" />
    Open a project
  </a>
  <span class="unseen" role="status">{waiting ? `${count(waiting, 'request')} to answer` : ''}</span>
  {#if many}
    <input
      type="search"
      aria-label="Find a sandbox"
      placeholder="Find a sandbox"
      autocomplete="off"
      spellcheck="false"
      bind:value={typed}
      onkeydown={openFirst}
    />
  {/if}
  <div class="scroll" role="group" aria-label="All sandboxes" bind:this={list}>
    {#each projects as project (keyOf(project))}<ProjectGroup {project} {approvals} {search} />{/each}
    {#if on(local).length || !(service.remotes.length || projects.length)}
      {const title = $derived(service.remotes.length ? 'Local' : 'Sandboxes')}
      <SandboxGroup sandboxes={on(local)} {approvals} {title} {search} none="None yet" />
    {/if}
    {#each service.remotes as remote (remote.name)}
      {const none = $derived(
        whole.sandboxes.some((it) => it.location === remote.name) ? 'No others' : 'None yet',
      )}
      <SandboxGroup sandboxes={on(remote.name)} {approvals} title={remote.name} {remote} {search} {none} />
    {/each}
  </div>
  <div class="pages">
    <a class="item dim" href={pageHref('activity')} aria-current={current(route.page === 'activity')}>
      All activity
    </a>
    <a class="item dim row" href={pageHref('keys')} aria-current={current(route.page === 'keys')}>
      <span class="grow">Keys</span>
      {#if app.keys.secrets.some(({ kept }) => kept === 'unreadable')}<span class="tag bad">
          Unreadable
        </span>{/if}
    </a>
    <a class="item dim" href={pageHref('storage')} aria-current={current(route.page === 'storage')}>
      Storage
    </a>
    <a class="item dim" href={pageHref('settings')} aria-current={current(route.page === 'settings')}>
      Settings
    </a>
  </div>
</Side>

<style>
  .top {
    display: flex;
    gap: 6px;
    margin-bottom: 8px;
  }
  .skip {
    position: absolute;
    width: 189px;
  }
  .skip:not(:focus) {
    clip-path: inset(50%);
  }
  .scroll {
    padding-bottom: 8px;
    scroll-padding: 8px 0;
  }
  .pages {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
    margin: -3px -10px -6px;
    padding: 8px 10px 0;
    border-top: 1px solid var(--line);
  }
  .pages a {
    flex: 1 0 45%;
    white-space: nowrap;
  }
</style>
