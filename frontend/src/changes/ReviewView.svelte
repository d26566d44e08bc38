<!-- @component A whole task against its base, or one turn of any sandbox. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import { count, figure } from '../lib/format'
  import { Loaded } from '../lib/task.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import { keyOf, reviewApi, sharedPathOf } from './calls'
  import type { Review, ReviewedFile, SharedPath, Turn, Undone } from './calls'
  import FileList from './FileList.svelte'
  import LastUndo from './LastUndo.svelte'
  import OpenReviewed from './OpenReviewed.svelte'
  import Panes from './Panes.svelte'
  import Places from './Places.svelte'
  import { keepFresh, unlessSame } from './refresh.svelte'
  import { reviewedHash } from './reviewed'
  import { seenOf } from './seen.svelte'
  import { Selection } from './selection.svelte'
  import { clock } from './timeline'
  import UndoDialog from './UndoDialog.svelte'

  interface Props {
    sandbox: Sandbox
    turn?: Turn
    nameOf: (file: SharedPath) => string
  }
  let { sandbox, turn, nameOf }: Props = $props()

  const client = getClient()
  const { name } = untrack(() => sandbox)
  const seen = untrack(() => seenOf(sandbox))
  const review = new Loaded<Review>()
  const selection = new Selection(
    () => review.value?.files ?? [],
    (file) => nameOf(file),
  )
  let asked = $state.raw<{
    from: { id: string; time?: string }
    exact: boolean
    paths: SharedPath[]
    title?: string
  }>()
  let lastUndo = $state.raw<{ undone: Undone; takenBack: boolean }>()
  const marked = $derived(selection.all.filter((file) => seen.has(file)).length)

  const look = () =>
    review.load(async () => unlessSame(review.value, await reviewApi(client).files(name, turn?.number)))
  const refresh = keepFresh(() => sandbox, look)

  const hash = $derived(review.value?.hash)
  $effect(() => {
    const shown = hash
    if (shown) untrack(() => (reviewedHash(sandbox).value = shown))
  })

  function undoSince({ since, number }: Turn, file: ReviewedFile) {
    const paths = [sharedPathOf(file), ...(file.from ? [{ folder: file.folder, path: file.from }] : [])]
    asked = { from: { id: since }, exact: false, paths, title: `Undo this file in turn ${number} and since` }
  }

  function report(undone?: Undone, takenBack = false) {
    lastUndo = undone && { undone, takenBack }
    asked = undefined
  }
</script>

{#if turn}
  <p class="clip dim about">
    {clock(turn.time)}{turn.until ? '' : ', still under way'}{#if turn.prompt}&nbsp;· <Visible
        text={turn.prompt.replace(/\s+/g, ' ')}
      />{/if}
  </p>
{/if}
{#if lastUndo}
  {#key lastUndo}
    <LastUndo
      sandbox={name}
      {...lastUndo}
      {nameOf}
      review={(from, paths) => (asked = { from, paths, exact: true })}
      replace={(next) => report(next, !lastUndo?.takenBack)}
    />
  {/key}
{/if}
<ProblemNote problem={review.problem} retry={refresh} />
{#if review.value?.more}
  <p class="note warn">
    These are the first {figure(selection.all.length)} files.
    <code>paddock changes {name}{turn ? ` --turn ${turn.number}` : ''}</code>
    lists the other {figure(review.value.more)} too.
  </p>
{/if}
{#if selection.all.length}
  <Panes>
    <FileList {selection} {seen}>
      {#snippet head()}
        {#if marked}<p class="seen small dim">
            {figure(marked)} of {count(selection.all.length, 'file')} seen
          </p>{/if}
      {/snippet}
    </FileList>
    {#if selection.open}
      {const file = $derived(selection.open)}
      {#key keyOf(file)}
        <OpenReviewed sandbox={name} {file} name={nameOf(file)} turn={turn?.number}>
          <label class="row tight dim" title="The mark falls when the file changes (s)">
            <input type="checkbox" checked={seen.has(file)} onchange={() => seen.toggle(file)} />Seen
          </label>
          {#if turn}
            {#if !file.unprotected && file.by !== 'you'}
              <button type="button" onclick={() => undoSince(turn, file)}>Undo this file</button>
            {/if}
          {:else if file.type !== 'folder'}
            <Confirm
              opener="Undo this file"
              title="Undo this file?"
              verb="Undo"
              action={() => reviewApi(client).revert(name, file).finally(refresh)}
            >
              <Places lead="This changes" folders={[file.folder]} />
              <p>
                <b><Visible text={nameOf(file)} /></b>
                {#if file.change === 'added'}is deleted, since the task added it.
                {:else if file.from}goes back to <Visible text={file.from} />, as it was before the task.
                {:else}becomes as it was before the task.{/if}
                History keeps the version that is there now.
              </p>
            </Confirm>
          {/if}
        </OpenReviewed>
      {/key}
    {/if}
  </Panes>
{:else}
  <div class="empty">
    {#if review.value}
      <h2>No changes</h2>
      <p class="dim">
        {#if turn}This turn {turn.until ? 'changed no file' : 'has changed no file yet'}.
        {:else}The task has nothing that its base lacks. What the agent changes shows here.{/if}
      </p>
    {:else if !review.problem}
      <p class="dim" role="status">Looking for changes…</p>
    {/if}
  </div>
{/if}
{#if asked}<UndoDialog
    sandbox={name}
    {...asked}
    {nameOf}
    done={report}
    close={() => (asked = undefined)}
  />{/if}

<style>
  .about {
    flex: none;
    margin: -2px 0;
  }
  .seen {
    padding: 2px 8px;
  }
</style>
