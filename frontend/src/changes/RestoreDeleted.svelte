<!-- @component After a mass deletion: the way back, in one click. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import { count } from '../lib/format'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { historyApi, keyOf, sharedPathOf, type Checkpoint, type SharedPath, type Undone } from './calls'
  import type { Loss } from './loss'
  import { clock } from './timeline'

  interface Props {
    sandbox: string
    loss: Loss
    done: (undone: Undone) => void
    review: (from: Checkpoint, paths: SharedPath[]) => void
    dismiss: () => void
  }
  let { sandbox, loss, done, review, dismiss }: Props = $props()

  const client = getClient()
  const task = new Task()
  const files = $derived(loss.gone.filter(({ type }) => type === 'file' || type === 'link').length)
  const what = $derived(
    [files && count(files, 'file'), loss.gone.some(({ type }) => type === 'git') && 'the git history']
      .filter((thing) => !!thing)
      .join(' and '),
  )

  async function bringBack() {
    const { from, gone, replaced } = loss
    const paths = [...gone, ...replaced].map(sharedPathOf)
    const plan = await historyApi(client).plan(sandbox, { to: from.id, paths })
    const replacing = plan.steps.filter(({ action }) => action !== 'restore').map(sharedPathOf)
    if (await areSandboxes(from, replacing)) done(await historyApi(client).undo(sandbox, plan.id))
    else review(from, paths)
  }

  // Nothing of the person's is replaced unasked.
  async function areSandboxes(from: Checkpoint, paths: SharedPath[]) {
    if (!paths.length) return true
    const { steps } = await historyApi(client).plan(sandbox, { since: from.id, paths })
    const ready = new Set(steps.filter(({ status }) => status === 'ready').map(keyOf))
    return paths.every((path) => ready.has(keyOf(path)))
  }
</script>

<section class="card row" aria-label="Deleted files">
  <div class="grow" role="status">
    <h2>Deleted: {what}</h2>
    <p>
      All safe in the checkpoint of {clock(loss.from.time)}.
      {#if loss.unprotected}{count(loss.unprotected, 'other path')} had no protection, and cannot come back.{/if}
    </p>
  </div>
  <button type="button" onclick={dismiss}>Leave deleted</button>
  <button type="button" class="primary" aria-disabled={task.busy} onclick={() => task.run(bringBack)}>
    {task.busy ? 'Bringing it back…' : 'Bring it all back'}
  </button>
</section>
<ProblemNote problem={task.problem} />

<style>
  section {
    border-color: var(--bad);
    background: var(--bad-bg);
  }
  h2 {
    color: var(--bad);
    font-size: 15px;
  }
</style>
