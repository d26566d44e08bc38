<script lang="ts">
  import { service } from '../api/service.svelte'
  import type { Activity } from '../api/types'
  import { subjectLabels } from '../approvals/kinds'
  import { moment, tilde } from '../lib/format'
  import Exact from '../ui/Exact.svelte'
  import Log from '../ui/Log.svelte'
  import NotIsolated from '../ui/NotIsolated.svelte'
  import Visible from '../ui/Visible.svelte'

  let { entry, showSandbox, host }: { entry: Activity; showSandbox: boolean; host: boolean } = $props()

  const outcomes = { allowed: 'Allowed', denied: 'Denied', withdrawn: 'Withdrawn' }
  const pageOutcomes = { ...outcomes, allowed: 'Opened', denied: 'Dismissed' }
  const asked: Partial<Record<Activity['kind'], string>> = {
    network: 'asked to connect',
    url: 'asked to open this page',
    tool: 'called an MCP server',
  }
  // Output that was seen running stays open when the command ends.
  let sawRunning = $state(false)
  let chosen = $state<boolean>()
  const open = $derived(chosen ?? sawRunning)

  $effect(() => {
    if (entry.running) sawRunning = true
  })
</script>

<li class="col tight">
  <div class="row top">
    <div class="grow">
      <Exact label={subjectLabels[entry.kind]} text={entry.subject} />
    </div>
    {#if entry.running}
      <span class="tag warn">Running</span>
    {:else if entry.interrupted}
      <span class="tag warn">Interrupted</span>
    {:else if entry.exitCode !== undefined}
      <span class={['small', { dim: !entry.exitCode, danger: entry.exitCode }]}>
        exit {entry.exitCode}
      </span>
    {/if}
    <span class={['tag', { bad: entry.outcome === 'denied', warn: entry.outcome === 'withdrawn' }]}>
      {entry.kind === 'tool' ? 'Called' : (entry.kind === 'url' ? pageOutcomes : outcomes)[entry.outcome]}
    </span>
  </div>
  <div class="row top">
    <p class="dim grow">
      <time datetime={entry.time}>{moment(entry.time)}</time>
      {#if showSandbox}· {entry.sandbox}{/if}
      {#if host}<NotIsolated />{/if}
      · <Visible text={entry.requester} />
      {asked[entry.kind]}
      {#if entry.cwd}in <Visible text={tilde(entry.cwd, service.userHome)} />{/if}
      {#if entry.decidedBy}· decided by <Visible text={entry.decidedBy} />{/if}
    </p>
    {#if entry.output}<button class="quiet" aria-expanded={open} onclick={() => (chosen = !open)}>
        {open ? 'Hide output' : 'Show output'}
      </button>{/if}
  </div>
  {#if entry.reason}<p class="dim"><Visible text={entry.reason} /></p>{/if}
  {#if open && entry.output}<Log label="Output" text={entry.output} />{/if}
</li>

<style>
  li {
    padding: 10px 14px;
    overflow-wrap: anywhere;
  }
  li:not(:first-child) {
    border-top: 1px solid var(--line);
  }
  .top {
    align-items: baseline;
  }
  button {
    padding: 0 4px;
  }
</style>
