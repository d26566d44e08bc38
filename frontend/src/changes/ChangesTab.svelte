<script lang="ts">
  import type { Sandbox, State } from '../api/types'
  import { sandboxSettingsHref } from '../settings/address'
  import SendAgain from '../remotes/SendAgain.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import type { SharedPath } from './calls'
  import CopyView from './CopyView.svelte'
  import CheckpointFailed from './CheckpointFailed.svelte'
  import HistoryView from './HistoryView.svelte'
  import { memoryOf } from './memory.svelte'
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
  // What happens to a live folder is the more urgent.
  const view = $derived(memory.view ?? (writable.every(({ mode }) => mode === 'copy') ? 'apply' : 'history'))
  const views = [
    { value: 'apply' as const, label: 'To apply' },
    { value: 'history' as const, label: 'History' },
  ]
</script>

{#if writable.length}
  <div class="tab scroll col">
    {#if sandbox.history.problem}<CheckpointFailed
        sandbox={sandbox.name}
        problem={sandbox.history.problem}
      />{/if}
    {#if copied}
      <SendAgain {sandbox}>
        <Segmented label="View" options={views} bind:value={() => view, (chosen) => (memory.view = chosen)} />
        <p class="dim">
          {view === 'apply'
            ? 'The sandbox works on a copy. Your folder changes only when you apply.'
            : 'Where a folder is a copy, undo works on the copy.'}
        </p>
      </SendAgain>
    {/if}
    {#key paths}
      {#if copied && view === 'apply'}<CopyView {sandbox} {nameOf} />{:else}<HistoryView
          {sandbox}
          {nameOf}
        />{/if}
    {/key}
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
