<!-- @component One sandbox in the sidebar, with its state. -->
<script lang="ts">
  import { local, shownMachine } from '../api/shown.svelte'
  import type { Approval, Sandbox } from '../api/types'
  import { sandboxHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import { activityOf } from '../lib/status'
  import { isTask } from '../tasks/calls'
  import { elapsed } from '../tasks/clock'
  import { approvalsOf, stateOf } from '../tasks/state'
  import StateIcon from '../tasks/StateIcon.svelte'
  import Dot from '../ui/Dot.svelte'
  import NotIsolated from '../ui/NotIsolated.svelte'

  interface Props {
    sandbox: Sandbox
    approvals: Approval[]
    search: string
    /** For a list of several machines' sandboxes. */
    showMachine?: boolean
  }
  let { sandbox, approvals, search, showMachine = false }: Props = $props()

  const { name, location, agentStatus } = $derived(sandbox)
  const current = $derived(
    shownMachine.location === location && router.route.page === 'sandbox' && router.route.name === name,
  )
  const ofTask = $derived(isTask(sandbox) ? stateOf(sandbox, approvals) : undefined)
  const { label, tone } = $derived(ofTask ?? activityOf(sandbox, approvalsOf(sandbox, approvals)))
  const working = $derived(label === 'Working')
  const time = $derived(working && agentStatus && elapsed(agentStatus.since))

  // Anew after a search, which moves it.
  function intoView(link: HTMLElement) {
    void search
    link.scrollIntoView({ block: 'nearest' })
  }
</script>

<li>
  <a
    class="item row"
    href={sandboxHref(name, undefined, location)}
    aria-current={current ? 'page' : undefined}
    {@attach current && intoView}
  >
    <span class="row sign">
      {#if ofTask || working}<StateIcon phase={ofTask?.phase ?? 'working'} {tone} />{:else}<Dot {tone} />{/if}
    </span>
    <div class="grow">
      <p class="clip" title={name}>{name}</p>
      <p class="status row wrap dim">
        <span class="clip">{time ? `${label}, ${time}` : label}</span>
        {#if showMachine && location !== local}<span class="tag clip">on {location}</span>{/if}
        {#if sandbox.isolation === 'host'}<NotIsolated />{/if}
      </p>
    </div>
  </a>
</li>

<style>
  a {
    gap: 8px;
  }
  .sign {
    flex: none;
    justify-content: center;
    width: 14px;
  }
  .status {
    gap: 2px 6px;
    font-weight: 400;
  }
  .tag {
    max-width: 100%;
  }
</style>
