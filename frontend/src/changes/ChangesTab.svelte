<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Sandbox, State } from '../api/types'
  import { coalesce } from '../lib/coalesce'
  import { Loaded } from '../lib/task.svelte'
  import { sandboxSettingsHref } from '../settings/address'
  import SendAgain from '../remotes/SendAgain.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import { reviewApi, type SharedPath, type Turn } from './calls'
  import { setTab } from './context'
  import CopyView from './CopyView.svelte'
  import CheckpointFailed from './CheckpointFailed.svelte'
  import { draftsOf } from './drafts.svelte'
  import HistoryView from './HistoryView.svelte'
  import KeyHelp from './KeyHelp.svelte'
  import { onKeys } from './keys'
  import { layout, memoryOf } from './memory.svelte'
  import { unlessSame } from './refresh.svelte'
  import ReviewView from './ReviewView.svelte'
  import SendBar from './SendBar.svelte'
  import { forgetAllBut } from '../lib/storage'
  import ViewChoice from './ViewChoice.svelte'
  import { prefixes } from './words'

  let { app, sandbox }: { app: State; sandbox: Sandbox } = $props()

  // Without a container, nothing holds a folder read-only.
  const writable = $derived(
    sandbox.folders.filter(({ mode }) => mode !== 'ro' || sandbox.isolation === 'host'),
  )
  // As text, so that each new state of the service does not filter a long list again.
  const paths = $derived(writable.map(({ path }) => path).join('\0'))
  const home = $derived(app.service.userHome)
  const prefix = $derived(prefixes(paths.split('\0'), home))
  // A worktree's main .git is a folder of its own, whose one row has the path ".".
  const nameOf = ({ folder, path }: SharedPath) => (prefix(folder) + path).replace(/\/\.$/, '')
  const copied = $derived(writable.some(({ mode }) => mode === 'copy'))
  const memory = $derived(memoryOf(sandbox))
  const views = $derived([
    ...(sandbox.task ? [{ value: 'task', label: 'Whole task' }] : []),
    ...(copied ? [{ value: 'apply', label: 'To apply' }] : []),
    { value: 'history', label: 'History' },
  ])
  // What happens to a live folder is the more urgent.
  const usual = $derived(
    sandbox.task ? 'task' : writable.every(({ mode }) => mode === 'copy') ? 'apply' : 'history',
  )
  const agent = $derived(
    (!sandbox.builtIn &&
      sandbox.agent !== 'shell' &&
      app.agents.find(({ id }) => id === sandbox.agent)?.title) ||
      'the agent',
  )

  const client = getClient()
  const name = untrack(() => sandbox.name)
  const turns = new Loaded<Turn[]>()
  const loadTurns = coalesce(
    () => turns.load(async () => unlessSame(turns.value, await reviewApi(client).turns(name))),
    300,
  )
  const news = $derived(
    writable.length && `${service.epoch} ${sandbox.history.revision} ${sandbox.agentStatus?.state}`,
  )
  $effect(() => {
    if (news) untrack(loadTurns)
  })
  const turn = $derived(turns.value?.find(({ since }) => since === memory.view))
  const view = $derived.by(() => {
    const { view = usual } = memory
    const known = views.some(({ value }) => value === view)
    return known || turn || (!turns.value && !turns.problem) ? view : usual
  })

  untrack(() => forgetAllBut([sandbox, ...app.sandboxes]))
  setTab({
    drafts: untrack(() => draftsOf(sandbox)),
    get sandbox() {
      return sandbox
    },
    get sideBySide() {
      return layout.value === 'split'
    },
    get turn() {
      return turn?.number
    },
  })
  const layouts = [
    { value: 'unified' as const, label: 'Unified' },
    { value: 'split' as const, label: 'Side by side' },
  ]
</script>

<svelte:window
  onkeydown={onKeys({ v: () => (layout.value = layout.value === 'split' ? 'unified' : 'split') })}
/>
{#if writable.length}
  <div class="tab scroll col">
    {#if sandbox.history.problem}<CheckpointFailed
        sandbox={sandbox.name}
        problem={sandbox.history.problem}
      />{/if}
    <SendAgain {sandbox}>
      <div class="row wrap tight grow">
        <ViewChoice
          {views}
          turns={turns.value ?? []}
          bind:value={() => view, (chosen) => (memory.view = chosen)}
        />
        <span class="grow"></span>
        <Segmented label="Layout" options={layouts} bind:value={layout.value} />
        <KeyHelp />
      </div>
    </SendAgain>
    {#key paths}
      {#if view === 'task'}
        <ReviewView {sandbox} {nameOf} />
      {:else if view === 'apply'}
        <CopyView {sandbox} {nameOf} />
      {:else if view === 'history'}
        <HistoryView {sandbox} {nameOf} />
      {:else if turn}
        {#key turn.since}<ReviewView {sandbox} {nameOf} {turn} />{/key}
      {/if}
    {/key}
    <SendBar {agent} {nameOf} always={view === 'task' || !!turn} />
  </div>
{:else}
  <div class="empty">
    <h2>Nothing to undo</h2>
    <p class="dim">
      This sandbox can write to none of your folders. Share one as Live or Copy in its
      <a href={sandboxSettingsHref(sandbox.name, 'Folders')}>settings</a>.
    </p>
  </div>
{/if}

<style>
  .tab {
    gap: 10px;
    padding: 12px 20px;
  }
</style>
