<script lang="ts">
  import type { Sandbox, State } from '../api/types'
  import { sandboxHref } from '../lib/route'
  import Prose from '../ui/Prose.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import type { Place } from './calls'
  import CopyView from './CopyView.svelte'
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
  const nameOf = ({ folder, path }: Place) => prefix(folder) + path
  const copied = $derived(writable.some(({ mode }) => mode === 'copy'))
  const memory = $derived(memoryOf(sandbox))
  const views = [
    { value: 'apply' as const, label: 'To apply' },
    { value: 'history' as const, label: 'History' },
  ]
</script>

{#if writable.length}
  <div class="tab scroll col">
    {#if sandbox.history.problem}
      <p class="note bad" role="alert">
        <b>The last checkpoint failed, so newer work is not protected.</b>
        <Prose text={sandbox.history.problem} />
      </p>
    {/if}
    {#if copied}<Segmented label="View" options={views} bind:value={memory.view} />{/if}
    {#key paths}
      {#if copied && memory.view === 'apply'}<CopyView {sandbox} {nameOf} />{:else}<HistoryView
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
      <a href={sandboxHref(sandbox.name, 'settings')}>settings</a>.
    </p>
  </div>
{/if}

<style>
  .tab {
    gap: 10px;
    padding: 12px 20px;
  }
</style>
