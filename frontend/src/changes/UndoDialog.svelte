<!-- @component Lists what an undo would touch, and carries out that very list. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { SvelteSet } from 'svelte/reactivity'
  import { getClient } from '../api/context'
  import { count, figure } from '../lib/format'
  import { Loaded, Task } from '../lib/task.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import { historyApi, keyOf, keysUpFrom, sharedPathOf } from './calls'
  import type { SharedPath, Undone, UndoPlan, UndoStep } from './calls'
  import { foldIgnored } from './fold'
  import { clock } from './timeline'
  import Unfold from './Unfold.svelte'
  import PathResults from './PathResults.svelte'
  import Places from './Places.svelte'
  import { tally, willDo, withRefs, type PathResult } from './words'

  interface Props {
    sandbox: string
    from: { id: string; time?: string }
    title?: string
    /** Back to the checkpoint whoever made the changes, rather than only the sandbox's work. */
    exact: boolean
    paths?: SharedPath[]
    nameOf: (file: SharedPath) => string
    done: (undone: Undone) => void
    close: () => void
  }
  let {
    sandbox,
    from,
    title = 'Undo the sandbox’s changes',
    exact,
    paths,
    nameOf,
    done,
    close,
  }: Props = $props()

  const client = getClient()
  const plan = new Loaded<UndoPlan>()
  const task = new Task()
  const overwritten = new SvelteSet<string>()
  let unfolded = $state(false)
  let repositories = $state.raw<SharedPath[]>([])

  const isChosenGit = (step: UndoStep) => repositories.some((git) => keyOf(git) === keyOf(step))
  // A folder that is ticked takes the conflicts in it along.
  const isOverwritten = (step: UndoStep) => keysUpFrom(step).some((key) => overwritten.has(key))
  const rank = (step: UndoStep) =>
    isChosenGit(step) ? 0 : { optional: 0, conflict: 1, blocked: 2, ready: 3 }[step.status]
  const steps = $derived(plan.value?.steps.toSorted((a, b) => rank(a) - rank(b)) ?? [])
  const fold = $derived(
    foldIgnored(steps, ({ path, risky, ignored, status, action }) => ({
      path,
      risky,
      ignored: ignored && status === 'ready',
      deleted: action === 'delete',
    })),
  )
  const rows = $derived(unfolded || paths?.length === 1 ? steps : fold.rest)
  const conflicts = $derived(steps.filter(({ status }) => status === 'conflict'))
  const taken = $derived(steps.filter(isTaken))
  const hasChoice = $derived(steps.some((step) => ticked(step) !== undefined))

  function isTaken(step: UndoStep) {
    return step.status === 'ready' || (step.status === 'conflict' && isOverwritten(step))
  }

  function list() {
    task.problem = undefined
    const named = repositories.length ? [...(paths ?? [{ path: '.' }]), ...repositories] : paths
    return plan.load(() =>
      historyApi(client).plan(sandbox, { [exact ? 'to' : 'since']: from.id, paths: named }),
    )
  }
  untrack(list)

  function ticked(step: UndoStep): boolean | undefined {
    if (step.status === 'optional' || isChosenGit(step)) return isChosenGit(step)
    return step.status === 'conflict' ? isOverwritten(step) : undefined
  }

  function tick(step: UndoStep) {
    const key = keyOf(step)
    const on = !ticked(step)
    if (on) overwritten.add(key)
    else keysUpFrom(step).forEach((key) => overwritten.delete(key))
    if (step.status !== 'optional' && !isChosenGit(step)) return
    repositories = on
      ? [...repositories, sharedPathOf(step)]
      : repositories.filter((git) => keyOf(git) !== key)
    void list()
  }

  function resultOf(step: UndoStep): PathResult {
    const path = nameOf(step)
    const rewinds = step.type === 'git' && step.action !== 'restore' && isTaken(step)
    const why = withRefs(
      step,
      rewinds ? 'Commits and branches made since, yours too, are undone.' : step.reason,
    )
    if (isTaken(step))
      return { path, why, word: willDo[step.action], tone: step.action === 'delete' ? 'bad' : undefined }
    return { path, why, word: step.status === 'blocked' ? 'cannot be undone' : 'keep as it is', tone: 'warn' }
  }

  function decideAll(overwrite: boolean) {
    for (const step of conflicts) if (ticked(step) !== overwrite) tick(step)
  }

  function undo(id: string) {
    const overwrite = conflicts.filter(isTaken).map(sharedPathOf)
    return task.run(async () => done(await historyApi(client).undo(sandbox, id, overwrite)))
  }
</script>

<Dialog
  title={exact ? `Put back as it was${from.time ? ` at ${clock(from.time)}` : ''}` : title}
  width={600}
  locked={task.busy}
  {close}
>
  {#if plan.value}
    {#if !steps.length}
      <p>
        {exact ? 'It is as it was then.' : 'None of this is the sandbox’s work, so an undo leaves it alone.'}
      </p>
    {/if}
    {#if steps.length}<Places
        lead="This changes"
        folders={steps.map(({ folder }) => folder)}
        original={plan.value.since?.original}
      />{/if}
    {#if plan.value.notes.length}
      <div class="col tight dim">
        {#each plan.value.notes as note (note)}<p><Prose text={note} /></p>{/each}
      </div>
    {/if}
    {#if conflicts.length}
      {const all = $derived(conflicts.every(isTaken))}
      <div class="note warn row">
        <p class="grow">
          <b>{count(conflicts.length, 'conflict')}.</b> What changed after the sandbox’s work is kept, unless you
          tick it.
        </p>
        {#if conflicts.length > 1}
          <button type="button" onclick={() => decideAll(!all)}>
            {all ? 'Keep all' : `Tick all ${figure(conflicts.length)}`}
          </button>
        {/if}
      </div>
    {/if}
    {#if rows.length}
      <PathResults
        label="What the undo touches"
        items={rows}
        {resultOf}
        {...hasChoice ? { ticked, tick } : {}}
      />
    {/if}
    {#if paths?.length !== 1}<Unfold summary={fold.summary} bind:unfolded />{/if}
  {/if}
  <ProblemNote problem={plan.problem ?? task.problem} retry={list} />
  {#snippet status()}
    {#if task.busy}
      Undoing…
    {:else if plan.loading}
      Working out what it would touch…
    {:else if taken.length}
      <b>This will {tally(taken, willDo)}.</b><br /><span class="dim">
        You can take it back afterwards.
      </span>
    {/if}
  {/snippet}
  {#snippet actions()}
    {#if plan.value && !steps.length && !exact}
      <button type="button" onclick={() => ((exact = true), list())}>Put back as it was…</button>
    {:else}
      <button
        type="button"
        class="primary"
        disabled={!taken.length || plan.loading || task.busy || !!plan.problem}
        onclick={() => plan.value && undo(plan.value.id)}
      >
        {exact ? 'Put back' : 'Undo'}
      </button>
    {/if}
  {/snippet}
</Dialog>
