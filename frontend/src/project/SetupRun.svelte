<!-- @component The latest run of a project's set-up: how it stands, what can be done, and its log. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'
  import { coalesce } from '../lib/coalesce'
  import { Task } from '../lib/task.svelte'
  import Log from '../ui/Log.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { projectApi, type ProjectSetup, type SetupAction } from './calls'
  import { extend, isNews, noLog, pending, stageOf } from './setup'

  interface Props {
    sandbox: Sandbox
    setup: ProjectSetup
    /** Whether the person expects an agent here. */
    forAgent?: boolean
    /** Another command is shown beside it, so running this one again would mislead. */
    superseded?: boolean
  }
  let {
    sandbox,
    setup,
    superseded = false,
    forAgent = sandbox.agent !== 'shell' || !!sandbox.builtIn,
  }: Props = $props()

  const client = getClient()
  const titles: Record<ProjectSetup['state'], string> = {
    waiting: 'The set-up runs once the sandbox does.',
    running: 'Setting up the project…',
    done: 'The set-up is done.',
    failed: 'The set-up failed.',
  }
  const acting = new Task()
  const failed = $derived(setup.state === 'failed')
  const idle = $derived(!acting.busy && service.online)
  const holding = $derived(setup.holdsAgent && forAgent)
  const stage = $derived(stageOf(setup))
  const progress = $derived(`${setup.run} ${setup.state} ${setup.logBytes}`)

  let shown = $state.raw(noLog)
  let unread = $state(false)
  let gone = false
  const text = $derived(shown.run === setup.run ? shown.log + (shown.partial ?? '') : '')

  const read = coalesce(async () => {
    if (gone) return
    const { run } = setup
    const next = await projectApi(client)
      .log(sandbox.name, shown.run === run ? shown.next : 0)
      .catch(() => undefined)
    unread = !next
    if (next?.run === run) shown = extend(shown, next)
  }, 200)

  $effect(() => {
    if (progress && service.online) untrack(read)
  })
  $effect(() => {
    void stage
    acting.problem = undefined
  })
  $effect(() => () => (gone = true))

  const act = (action: SetupAction) => acting.run(() => projectApi(client).act(sandbox.name, action))
</script>

<div class={['row wrap', failed && 'note bad']}>
  <p class="grow" role={failed ? 'alert' : 'status'}>
    <b>{titles[setup.note && pending(setup) ? 'running' : setup.state]}</b>
    {setup.reason}
    {#if setup.reused && !failed}It is a copy of the one in the task {setup.reused.task}.{/if}
    {#if setup.state === 'waiting'}{setup.note}{/if}
    {#if failed && sandbox.state === 'running'}The sandbox can be used.{/if}
    {#if holding}The agent waits for it.{/if}
    {#if superseded}The command above is not saved yet.{/if}
  </p>
  {#if isNews(setup) && (holding || failed)}
    <button disabled={!idle} onclick={() => act('skip')}>
      {holding ? 'Start the agent anyway' : 'Dismiss'}
    </button>
  {/if}
  {#if pending(setup)}
    <button disabled={!idle} onclick={() => act('cancel')}>Cancel</button>
  {:else if !superseded}
    <button class={{ primary: failed }} disabled={!idle} onclick={() => act('retry')}>
      {failed ? 'Try again' : 'Run again'}
    </button>
  {/if}
</div>
<ProblemNote problem={acting.problem} />
{#if text}<Log label="Set-up log" {text} />{/if}
{#if text && shown.cut}<p class="dim small">Only the end of the log is shown.</p>{/if}
{#if unread}<p class="dim small">The log could not be fetched.</p>{/if}
