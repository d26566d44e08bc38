<script lang="ts">
  import ActivityList from '../activity/ActivityList.svelte'
  import OnMachine from '../api/OnMachine.svelte'
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { State } from '../api/types'
  import ApprovalsPage from '../approvals/ApprovalsPage.svelte'
  import NewSandboxPage from '../create/NewSandboxPage.svelte'
  import KeysPage from '../keys/KeysPage.svelte'
  import { pageHref, projectHref, sandboxHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import MachineSwitch from '../remotes/MachineSwitch.svelte'
  import RemoteBanner from '../remotes/RemoteBanner.svelte'
  import SandboxPage from '../sandbox/SandboxPage.svelte'
  import SettingsPage from '../settings/SettingsPage.svelte'
  import StoragePage from '../storage/StoragePage.svelte'
  import { opened } from '../tasks/opened'
  import OpenProject from '../tasks/OpenProject.svelte'
  import ProjectPage from '../tasks/ProjectPage.svelte'
  import { projectOf } from '../tasks/projects'
  import Sidebar from './Sidebar.svelte'

  let { app, whole }: { app: State; whole: State } = $props()

  let main = $state<HTMLElement>()
  const route = $derived(router.route)
  const sandbox = $derived(app.sandboxes.find(({ name }) => route.page === 'sandbox' && name === route.name))

  $effect(() => {
    if (route.page !== 'start') return
    const [asking] = whole.approvals
    const first =
      app.sandboxes.find(({ state }) => state === 'running') ?? app.sandboxes[0] ?? whole.sandboxes[0]
    const project = first ? first.task && projectOf(first) : opened.all.at(-1)
    if (asking) router.replace(sandboxHref(asking.sandbox, undefined, asking.location))
    else if (project) router.replace(projectHref(project.folder, project.holder))
    else if (first) router.replace(sandboxHref(first.name, undefined, first.location))
    // With no sandbox anywhere, someone who has a remote may well have no engine here.
    else if (!shownMachine.remote && service.remotes[0]) router.replace(pageHref('', service.remotes[0].name))
  })

  // So that a project outlasts its last task, wherever that was started.
  $effect(() => {
    for (const sandbox of whole.sandboxes) if (sandbox.task) opened.add(projectOf(sandbox))
  })

  // Were it always focusable, a click on the page would take the arrow keys from what scrolls in it.
  function skipSidebar() {
    main?.setAttribute('tabindex', '-1')
    main?.focus()
  }
</script>

<Sidebar {app} {whole} skip={skipSidebar} />
<main class="grow" bind:this={main} onblur={() => main?.removeAttribute('tabindex')}>
  <!-- Settings says the same in the remote's own row. -->
  {#if service.remote && route.page !== 'settings'}<RemoteBanner remote={service.remote} />{/if}
  {#if shownMachine.remote && !service.remote}
    <div class="empty">
      <h1>No remote is called {shownMachine.remote}</h1>
      <p class="dim">It may have been removed. See those that are in <a href="#/settings">Settings</a>.</p>
    </div>
  {:else if route.page === 'sandbox'}
    {#if sandbox}
      {#key `${shownMachine.location} ${sandbox.name}`}
        <OnMachine location={shownMachine.location}>
          <SandboxPage {app} {sandbox} wanted={route.tab} />
        </OnMachine>
      {/key}
    {:else}
      <div class="empty">
        <h1>No sandbox is called {route.name}</h1>
        <p class="dim">It may have been removed. Pick another at the left, or make a new one.</p>
      </div>
    {/if}
  {:else if route.page === 'project' && route.folder}
    {#key `${shownMachine.location} ${route.folder}`}
      <OnMachine location={shownMachine.location}><ProjectPage {whole} folder={route.folder} /></OnMachine>
    {/key}
  {:else if route.page === 'start'}
    <div class="empty">
      <h1>No sandboxes yet</h1>
      <p class="dim">
        A sandbox gives an agent the folders that you choose, and keeps the rest of this computer out of
        sight.
      </p>
      <a class="button primary" href={pageHref('new')}>Make your first sandbox</a>
      <a href={pageHref('projects')}>Or open a project, and start tasks from prompts</a>
    </div>
  {:else}
    {#key route.page === 'new' || `${shownMachine.location} ${route.page}`}
      <div class="scroll">
        <div class="page">
          {#if route.page === 'new'}
            <NewSandboxPage {app} />
          {:else if route.page === 'approvals'}
            <ApprovalsPage app={whole} />
          {:else if route.page === 'project'}
            <OnMachine location={shownMachine.location}><OpenProject /></OnMachine>
          {:else}
            <MachineSwitch page={route.page} />
            <OnMachine location={shownMachine.location}>
              {#if route.page === 'activity'}
                <h1>All activity</h1>
                <ActivityList {app} />
              {:else if route.page === 'storage'}
                <StoragePage {app} />
              {:else if route.page === 'keys'}
                <KeysPage {app} />
              {:else}
                <SettingsPage {app} />
              {/if}
            </OnMachine>
          {/if}
        </div>
      </div>
    {/key}
  {/if}
</main>

<style>
  main {
    display: flex;
    flex-direction: column;
  }
</style>
