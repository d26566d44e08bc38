<!-- @component One machine's sandboxes in the sidebar. -->
<script lang="ts">
  import { local, shownMachine } from '../api/shown.svelte'
  import type { Remote, State } from '../api/types'
  import { byName } from '../lib/format'
  import { sandboxHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import { activityOf } from '../lib/status'
  import { remoteStatuses } from '../remotes/words'
  import Dot from '../ui/Dot.svelte'
  import NotIsolated from '../ui/NotIsolated.svelte'

  let { app, title, remote, search }: { app: State; title: string; remote?: Remote; search: string } =
    $props()

  const sandboxes = $derived(
    app.sandboxes.filter(({ name }) => name.toLowerCase().includes(search)).sort(byName),
  )
  const at = $derived(remote?.name ?? local)
  const shown = $derived(
    shownMachine.location === at && router.route.page === 'sandbox' ? router.route.name : undefined,
  )

  // Anew after a search, which moves it.
  function intoView(link: HTMLElement) {
    void search
    link.scrollIntoView({ block: 'nearest' })
  }
</script>

<p class="heading row small dim">
  <span class="clip" {title}>{title}</span>
  {#if remote && remote.state !== 'connected'}
    {const { label, tone } = $derived(remoteStatuses[remote.state])}
    <span class={['tag', tone]}>{label}</span>
  {/if}
</p>
<ul aria-label={title}>
  {#each sandboxes as sandbox (sandbox.name)}
    {const current = $derived(sandbox.name === shown)}
    {const status = $derived(activityOf(sandbox, app.approvals))}
    <li>
      <a
        class="item row"
        href={sandboxHref(sandbox.name, undefined, at)}
        aria-current={current ? 'page' : undefined}
        {@attach current && intoView}
      >
        <span class={['row', { working: status.label === 'Working' }]}><Dot tone={status.tone} /></span>
        <div class="grow">
          <p class="clip" title={sandbox.name}>{sandbox.name}</p>
          <p class="status row wrap dim">
            {status.label}
            {#if sandbox.isolation === 'host'}<NotIsolated />{/if}
          </p>
        </div>
      </a>
    </li>
  {:else}
    <li class="item dim">{app.sandboxes.length ? 'None matches' : 'None yet'}</li>
  {/each}
</ul>

<style>
  @media (prefers-reduced-motion: no-preference) {
    /* In steps, since the window draws without a GPU. */
    .working {
      animation: pulse 1.6s steps(1) infinite;
    }
  }
  @keyframes pulse {
    50% {
      opacity: 0.35;
    }
  }
  .heading {
    justify-content: space-between;
    margin: 12px 8px 5px;
    font-weight: 600;
  }
  .heading .clip {
    text-transform: uppercase;
  }
  .status {
    gap: 2px 6px;
    font-weight: 400;
  }
</style>
