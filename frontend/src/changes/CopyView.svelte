<!-- @component The work that waits in a sandbox's copies. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import { count, figure } from '../lib/format'
  import { Loaded, Task } from '../lib/task.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import { copiesApi, keyOf } from './calls'
  import type { Pending, PendingChange, PendingCommits, SharedPath } from './calls'
  import Commits from './Commits.svelte'
  import FileList from './FileList.svelte'
  import LastApply from './LastApply.svelte'
  import { memoryOf } from './memory.svelte'
  import NotCopied from './NotCopied.svelte'
  import OpenPending from './OpenPending.svelte'
  import Panes from './Panes.svelte'
  import Places from './Places.svelte'
  import { keepFresh, unlessSame } from './refresh.svelte'
  import { Selection } from './selection.svelte'

  let { sandbox, nameOf }: { sandbox: Sandbox; nameOf: (file: SharedPath) => string } = $props()

  const client = getClient()
  const name = untrack(() => sandbox.name)
  const memory = untrack(() => memoryOf(sandbox))
  const pending = new Loaded<Pending>()
  const task = new Task()
  const selection = new Selection(
    () => pending.value?.changes ?? [],
    (file) => nameOf(file),
  )

  const look = () =>
    pending.load(async () => unlessSame(pending.value, await copiesApi(client).pending(name)))
  const refresh = keepFresh(() => sandbox, look)

  // A tick is for one version of a file: the next has to be ticked anew.
  const version = (file: PendingChange) => `${keyOf(file)}\0${file.hash}`
  const ticked = (file: PendingChange) => (file.refusal ? undefined : memory.ticked.has(version(file)))
  const chosen = $derived(selection.all.filter(ticked))
  const offered = $derived(selection.shown.filter((file) => !file.refusal))
  const risky = $derived(chosen.filter((file) => file.risky && file.change !== 'deleted').length)
  const deletions = $derived(chosen.filter((file) => file.change === 'deleted').length)

  const ignored = $derived((pending.value?.changes ?? []).filter((file) => file.ignored && !ticked(file)))
  const mostLines = 100
  const lines = $derived(pending.value?.commits ?? [])
  const bringable = $derived(lines.filter(({ refusal }) => !refusal))
  // Applied one after the other, committed files would come twice, and git would refuse to merge over them.
  const withCommits = $derived(
    bringable.length > 0 &&
      chosen.length > 0 &&
      selection.all.every((file) => file.ignored || ticked(file) !== false),
  )

  function tick(files: PendingChange[], on: boolean) {
    const next = new Set(memory.ticked)
    for (const file of files) next[on ? 'add' : 'delete'](version(file))
    memory.ticked = next
  }

  function apply(files: PendingChange[], commits?: PendingCommits[], drop?: PendingChange[]) {
    return task.run(async () => {
      memory.lastApply = undefined
      try {
        const applied = await copiesApi(client).apply(name, files, commits, drop)
        tick(files, false)
        await look()
        memory.lastApply = { applied }
      } finally {
        refresh()
      }
    })
  }
</script>

{#if memory.lastApply}
  {#key memory.lastApply}
    <LastApply sandbox={name} {...memory.lastApply} {nameOf} replace={(next) => (memory.lastApply = next)} />
  {/key}
{/if}
<ProblemNote problem={task.problem} />
<ProblemNote problem={pending.problem} retry={refresh} />
{#each pending.value?.copies ?? [] as { folder, problem } (folder)}
  {#if problem}<p class="note bad" role="alert"><Prose text={problem} /></p>{/if}
{/each}
{#if lines.length > 1}
  <div class="row">
    <p class="grow dim">Git holds {figure(lines.length)} lines of work that are not on your computer.</p>
    <button type="button" disabled={task.busy || !bringable.length} onclick={() => apply([], bringable)}>
      Apply them all
    </button>
  </div>
{/if}
{#if lines.length}
  <div class="lines col tight">
    {#each lines.slice(0, mostLines) as commits (`${commits.folder}\0${commits.repository}\0${commits.branch}`)}
      <Commits
        pending={commits}
        prefix={nameOf({ folder: commits.folder, path: '' })}
        busy={task.busy}
        bring={() => apply([], [commits])}
      />
    {/each}
    {#if lines.length > mostLines}<p class="dim">And {figure(lines.length - mostLines)} more.</p>{/if}
  </div>
{/if}
{#if selection.all.length}
  <Panes>
    <FileList
      {selection}
      {ticked}
      tick={(file) => tick([file], !ticked(file))}
      warning={(file) => (file.refusal ? 'refused' : file.conflict ? 'both changed' : undefined)}
    >
      {#snippet head()}
        {#if offered.length}
          {const all = $derived(offered.every(ticked))}
          <label class="row dim">
            <input
              type="checkbox"
              checked={all}
              indeterminate={!all && offered.some(ticked)}
              onchange={() => tick(offered, !all)}
            />
            Tick all {figure(offered.length)}
          </label>
        {/if}
      {/snippet}
    </FileList>
    {#if selection.open}
      {#key keyOf(selection.open)}
        <OpenPending
          sandbox={name}
          file={selection.open}
          name={nameOf(selection.open)}
          ticked={!!ticked(selection.open)}
          busy={task.busy}
          apply={(file) => apply([file])}
        />
      {/key}
    {/if}
  </Panes>
  <div class="row">
    <p class="grow dim">{chosen.length ? '' : 'Tick what to apply. Your folder changes only then.'}</p>
    {#if deletions}<span class="tag bad">{count(deletions, 'deletion')}</span>{/if}
    {#if risky}<span class="tag warn">{figure(risky)} can run code</span>{/if}
    {#if ignored.length}
      <Confirm
        opener="Give up what git ignores…"
        title="Give up {count(ignored.length, 'change')} that git ignores?"
        verb="Give up"
        action={async () => void (await apply([], [], ignored))}
      >
        <Places lead="They are in" folders={ignored.map(({ folder }) => folder)} />
        <p>
          They stay there, are no longer listed, and are deleted with the sandbox. One that changes again is
          listed again.
        </p>
        <p>To keep one, tick it first.</p>
      </Confirm>
    {/if}
    {#if withCommits}
      <button type="button" disabled={task.busy} onclick={() => apply(chosen)}>Apply as edits only</button>
      <button type="button" class="primary" disabled={task.busy} onclick={() => apply(chosen, bringable)}>
        {task.busy ? 'Applying…' : 'Apply with the commits'}
      </button>
    {:else}
      <button
        type="button"
        class="primary"
        disabled={task.busy || !chosen.length}
        onclick={() => apply(chosen)}
      >
        {task.busy ? 'Applying…' : chosen.length ? `Apply ${count(chosen.length, 'change')}` : 'Apply'}
      </button>
    {/if}
  </div>
{:else}
  <div class="empty">
    {#if pending.value}
      <h2>No files to apply</h2>
      <p class="dim">What the sandbox changes in its copy waits here until you apply it.</p>
    {:else if !pending.problem}
      <p class="dim" role="status">Looking for changes…</p>
    {/if}
  </div>
{/if}

<NotCopied copies={pending.value?.copies ?? []} {nameOf} />

<style>
  .lines {
    flex: none;
    max-height: 30vh;
    overflow-y: auto;
  }
  label {
    gap: 10px;
    padding: 4px 7px;
  }
  input {
    width: 14px;
    height: 14px;
  }
</style>
