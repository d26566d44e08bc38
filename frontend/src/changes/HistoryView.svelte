<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import { figure } from '../lib/format'
  import { Loaded } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { historyApi, keyOf, sharedPathOf } from './calls'
  import type { Changes, Checkpoint, SharedPath, Undone } from './calls'
  import FileList from './FileList.svelte'
  import LastUndo from './LastUndo.svelte'
  import { findLoss, type Loss } from './loss'
  import { meant, memoryOf } from './memory.svelte'
  import OpenChange from './OpenChange.svelte'
  import Panes from './Panes.svelte'
  import Protection from './Protection.svelte'
  import { keepFresh, unlessSame } from './refresh.svelte'
  import RestoreDeleted from './RestoreDeleted.svelte'
  import { Selection } from './selection.svelte'
  import { timeline, workedSince, type Moment } from './timeline'
  import Timeline from './Timeline.svelte'
  import UndoDialog from './UndoDialog.svelte'
  import Versions from './Versions.svelte'

  interface Props {
    sandbox: Sandbox
    nameOf: (file: SharedPath) => string
  }
  let { sandbox, nameOf }: Props = $props()

  const client = getClient()
  const name = untrack(() => sandbox.name)
  const memory = untrack(() => memoryOf(sandbox))
  const listed = new Loaded<Changes>()
  const selection = new Selection(
    () => listed.value?.changes ?? [],
    (file) => nameOf(file),
  )
  let checkpoints = $state.raw<Checkpoint[]>([])
  let chosen = $state.raw<Moment>()
  let loss = $state.raw<Loss>()
  let versionsOf = $state.raw<SharedPath>()
  let looks = $state(0)
  let asked = $state.raw<{ from: Checkpoint; exact: boolean; paths?: SharedPath[] }>()

  const since = $derived(listed.value?.since)
  const moments = $derived(timeline(checkpoints))
  // Commands start from the checkpoint before them, so two moments can have the same one. The turn is the newer.
  const current = $derived(
    chosen ??
      moments.find(({ checkpoint }) => checkpoint.id === since?.id) ??
      (since && timeline([since])[0]),
  )

  // Naming a .git would restore it, which a filter is no way to ask for.
  const filtered = $derived(
    selection.filtering && selection.shown.length < selection.all.length
      ? selection.shown.filter(({ type }) => type !== 'git')
      : [],
  )

  const refresh = keepFresh(() => sandbox, look)

  async function look() {
    await listed.load(async () => {
      checkpoints = unlessSame(checkpoints, await historyApi(client).checkpoints(name))
      return unlessSame(listed.value, await changesSinceChosen())
    })
    if (listed.problem || !listed.value) return
    looks++
    if (chosen) loss = undefined
    else
      loss = await findLoss(
        checkpoints,
        listed.value,
        (id) => historyApi(client).changes(name, id),
        meant.has,
      ).catch(() => loss)
  }

  // The folded list does not tell whether the chosen checkpoint is still there.
  async function changesSinceChosen(): Promise<Changes> {
    try {
      return await historyApi(client).changes(name, chosen?.checkpoint.id, true)
    } catch (failure) {
      if (!chosen || (failure as { code?: string }).code !== 'not_found') throw failure
      chosen = undefined
      return changesSinceChosen()
    }
  }

  function choose(moment?: Moment) {
    chosen = moment
    listed.clear()
    refresh()
  }

  function report(undone?: Undone, takenBack = false) {
    memory.lastUndo = undone && { undone, takenBack }
    asked = undefined
    if (undone?.done.length) loss = undefined
    refresh()
  }

  const review = (from: Checkpoint, paths: SharedPath[]) => (asked = { from, paths, exact: true })

  function dismiss(from: Checkpoint) {
    meant.add(from.id)
    loss = undefined
  }
</script>

<div class="row">
  {#if listed.value || checkpoints.length}<Timeline sandbox={name} {moments} {current} {choose} />{/if}
  {#if chosen}<button type="button" class="quiet" onclick={() => choose()}>Last turn</button>{/if}
  <span class="grow"></span>
  {#if since && selection.all.length}
    <button
      type="button"
      title="Put the folder back as it was then, whoever changed it"
      onclick={() => (asked = { from: since, exact: true })}
    >
      Put back…
    </button>
    <button
      type="button"
      title="Undo the sandbox’s changes, and keep yours"
      onclick={() =>
        (asked = {
          from: since,
          exact: false,
          paths: filtered.length ? filtered.map(sharedPathOf) : undefined,
        })}
    >
      {filtered.length ? `Undo the ${figure(filtered.length)} shown` : 'Undo all'}
    </button>
  {/if}
</div>
{#if since?.original}
  <p class="note warn">
    This checkpoint is of your own folder, not of the copy. An undo from it changes your files.
  </p>
{/if}
{#if loss}
  {const { from } = $derived(loss)}
  <RestoreDeleted sandbox={name} {loss} done={report} {review} dismiss={() => dismiss(from)} />
{/if}
{#if memory.lastUndo && !workedSince(checkpoints, memory.lastUndo.undone.before)}
  {const { undone, takenBack } = $derived(memory.lastUndo)}
  {#key undone}
    <LastUndo
      sandbox={name}
      {undone}
      {takenBack}
      {nameOf}
      {review}
      replace={(next) => report(next, !memory.lastUndo?.takenBack)}
    />
  {/key}
{/if}
<ProblemNote problem={listed.problem} retry={refresh} />
{#if since && selection.all.length}
  <Panes>
    <FileList {selection} />
    {#if selection.open}
      {const file = $derived(selection.open)}
      {#key since.id + keyOf(file)}
        <OpenChange
          sandbox={name}
          since={since.id}
          {file}
          name={nameOf(file)}
          {looks}
          undo={() => (asked = { from: since, exact: false, paths: [sharedPathOf(file)] })}
          versions={() => (versionsOf = sharedPathOf(file))}
        />
      {/key}
    {/if}
  </Panes>
{:else}
  <div class="empty">
    {#if since}
      <h2>No changes</h2>
      <p class="dim">
        The files are as they were then. Whatever the sandbox changes shows here, and can be undone.
      </p>
    {:else if listed.value && checkpoints.length}
      <h2>Nothing to compare with</h2>
      <p class="dim">The checkpoint before the last turn is gone. Choose another above.</p>
    {:else if listed.value}
      <h2>No checkpoint yet</h2>
      <p class="dim">One is taken when the sandbox starts, and before and after each turn.</p>
    {:else if !listed.problem}
      <p class="dim" role="status">Looking for changes…</p>
    {/if}
  </div>
{/if}
<Protection {sandbox} {nameOf} />
{#if versionsOf}
  {const file = $derived(versionsOf)}
  <Versions
    sandbox={name}
    {file}
    name={nameOf(file)}
    choose={(from) => (review(from, [file]), (versionsOf = undefined))}
    close={() => (versionsOf = undefined)}
  />
{:else if asked}
  <UndoDialog sandbox={name} {...asked} {nameOf} done={report} close={() => (asked = undefined)} />
{/if}
