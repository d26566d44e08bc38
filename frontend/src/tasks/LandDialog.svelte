<!-- @component Lists a task's work, and lands just that. -->
<script lang="ts" module>
  export const ways = {
    merge: { title: 'Merge', verb: 'Merge' },
    squash: { title: 'Squash and merge', verb: 'Squash and merge' },
    push: { title: 'Push the branch', verb: 'Push' },
    pr: { title: 'Open a pull request', verb: 'Push and open' },
  }
  export type Way = keyof typeof ways
</script>

<script lang="ts">
  import { onMount } from 'svelte'
  import { getClient } from '../api/context'
  import { reviewedHash } from '../changes/reviewed'
  import { count } from '../lib/format'
  import { remember } from '../lib/remember'
  import { sandboxKey } from '../lib/storage'
  import { sandboxHref } from '../lib/route'
  import { Loaded, Task } from '../lib/task.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import BranchField from './BranchField.svelte'
  import { tasksApi, type Landed, type Review, type TaskSandbox } from './calls'
  import { atWork } from './state'

  interface Props {
    sandbox: TaskSandbox
    way: Way
    close: (landed?: Landed) => void
  }
  let { sandbox, way, close }: Props = $props()

  const tasks = tasksApi(getClient())
  const review = new Loaded<Review>()
  const landing = new Task()
  const draft = remember(() => `land ${sandboxKey(sandbox)}`, { message: '' })
  let into = $state('')
  let conflicts = $state.raw<string[]>([])

  const { name, task } = $derived(sandbox)
  const pushes = $derived(way === 'push' || way === 'pr')
  const ready = $derived(!!review.value && !review.loading && !landing.busy && (way === 'push' || !!into))
  const reviewed = $derived(reviewedHash(sandbox).value)
  const unseen = $derived(!!reviewed && !!review.value && reviewed !== review.value.hash)
  const list = () => review.load(() => tasks.review(name))

  const land = () =>
    landing.run(async () => {
      const how = {
        squash: way === 'squash',
        push: pushes,
        pr: way === 'pr',
        into: way === 'push' ? '' : into,
      }
      const landed = await tasks
        .land(name, { ...how, message: draft.message, hash: review.value?.hash })
        .catch((thrown) => {
          void list() // the files may have changed
          throw thrown
        })
      conflicts = landed.conflicts ?? []
      if (conflicts.length) return list()
      draft.message = ''
      close(landed)
    })

  const resolve = () =>
    landing.run(async () => {
      if ((await tasks.update(name, into)).conflicts?.length) await tasks.resolve(name)
      close()
    })

  onMount(list)
</script>

<Dialog
  title="{ways[way].title}: {name}"
  width={560}
  {close}
  locked={landing.busy}
  status={landing.busy ? 'One moment…' : ''}
  submit={() => ready && (conflicts.length ? resolve() : land())}
>
  {#if review.value}
    {const { files, more, commits } = $derived(review.value)}
    <div class="well col tight work" role="group" aria-label="What lands">
      <b>{count(files.length + more, 'file')}, {count(commits.length, 'commit')}</b>
      {#each commits.slice(0, 3) as { subject }, index (index)}
        <p class="clip"><Visible text={subject} /></p>
      {/each}
      <p class="dim clip">
        <Visible
          text={files
            .slice(0, 30)
            .map(({ path }) => path)
            .join(', ')}
        />
      </p>
      {#if task.uncommitted}<p class="dim">What is not committed yet is committed first.</p>{/if}
    </div>
  {:else if !review.problem}
    <p class="dim">Listing the work…</p>
  {/if}
  <ProblemNote problem={review.problem} retry={list} />
  {#if unseen}
    <p class="note warn" role="status">
      The files have changed since you reviewed them.
      <a href={sandboxHref(name, 'changes')} onclick={() => close()}>Review them again</a>, or land them as
      they are now.
    </p>
  {/if}
  {#if atWork(sandbox)}<p class="note warn">The agent is still at work, so this may be half done.</p>{/if}
  {#if way !== 'push'}
    <BranchField
      label="Into"
      {sandbox}
      bind:branch={() => into, (branch) => ([into, conflicts] = [branch, []])}
    />
  {/if}
  <Field label="Message" control="land-message">
    <textarea
      id="land-message"
      rows="2"
      maxlength="20000"
      placeholder={way === 'pr' ? 'The first line is the title. Optional.' : 'Optional'}
      bind:value={draft.message}></textarea>
  </Field>
  <p class="dim">
    {pushes
      ? `Your computer pushes ${task.branch} with your own login. Nothing is merged.`
      : 'Your uncommitted work stays as it is, and the landing can be undone.'}
  </p>
  {#if conflicts.length}
    <p class="note warn" role="alert">
      <b>It conflicts with {into} in <Visible text={conflicts.slice(0, 10).join(', ')} />.</b>
      Nothing in your folder has changed. Let the agent resolve that, and then land again.
    </p>
  {/if}
  <ProblemNote problem={landing.problem} />
  {#snippet actions()}
    <button class="primary" aria-disabled={!ready}>
      {conflicts.length ? 'Update, and ask the agent to resolve' : ways[way].verb}
    </button>
  {/snippet}
</Dialog>

<style>
  .work {
    flex: none;
  }
  textarea {
    padding: 6px 10px;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--card);
    color: inherit;
    font: inherit;
    resize: vertical;
  }
</style>
