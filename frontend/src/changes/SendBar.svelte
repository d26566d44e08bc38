<!-- @component Sends the comments and a note to the agent, as one prompt. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import { count } from '../lib/format'
  import { sandboxHref } from '../lib/route'
  import { Task } from '../lib/task.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { reviewApi, type SharedPath } from './calls'
  import CommentCard from './CommentCard.svelte'
  import { inOrder, promptOf } from './comments'
  import { getTab } from './context'
  import { submits } from './keys'

  interface Props {
    agent: string
    /** It shows even while nothing is written. */
    always: boolean
    nameOf: (file: SharedPath) => string
  }
  let { agent, always, nameOf }: Props = $props()

  const client = getClient()
  const tab = getTab()
  const { drafts } = tab
  const task = new Task()
  let listing = $state(false)
  let sent = $state('')
  let used = $state(false)
  const { written } = $derived(drafts)
  const ready = $derived(written.length > 0 || !!drafts.note.value.trim())

  // A refusal is about the text as it was.
  $effect(() => {
    void [written, drafts.note.value]
    task.problem = undefined
  })

  function send(event: Event) {
    event.preventDefault()
    if (!ready) return
    const [comments, note, { name, folders }] = [written, drafts.note.value, tab.sandbox]
    void task.run(async () => {
      sent = ''
      await reviewApi(client).tell(name, promptOf(comments, note, folders[0]?.path))
      drafts.clear(comments, note)
      sent = `Sent ${comments.length ? count(comments.length, 'comment') : 'your note'} to ${agent}.`
    })
  }
</script>

<ProblemNote problem={task.problem} />
{#if drafts.unsaved}
  <p class="note warn" role="alert">
    The browser has no room to store your comments. Send them before you reload.
  </p>
{/if}
{#if always || ready || used || drafts.deleted}
  <form class="card row" aria-label="Feedback" onsubmit={send} onfocusin={() => (used = true)}>
    {#if written.length}
      <button type="button" aria-haspopup="dialog" onclick={() => (listing = true)}>
        {count(written.length, 'comment')}
      </button>
    {/if}
    {#if drafts.deleted}
      <button type="button" class="quiet" onclick={() => drafts.bringBack()}>Undo delete</button>
    {/if}
    <textarea
      class="grow"
      rows={Math.min(drafts.note.value.split('\n').length, 4)}
      aria-label="Note for the agent"
      placeholder={written.length || sent
        ? 'Add a note for the agent…'
        : 'Write a note, or click a line’s number to comment…'}
      bind:value={drafts.note.value}
      onkeydown={(event) => submits(event) && send(event)}></textarea>
    <span role="status">
      {#if sent && !ready}<a href={sandboxHref(tab.sandbox.name, 'agent')}>{sent}</a>{/if}
    </span>
    <button class="primary" aria-disabled={!ready || task.busy}>
      {task.busy ? 'Sending…' : `Send to ${agent}`}
    </button>
  </form>
{/if}
{#if listing}
  <Dialog title="Comments to send" width={600} close={() => (listing = false)}>
    {#each inOrder(drafts.all) as comment (comment.id)}
      <CommentCard {comment} apart={nameOf(comment)} />
    {:else}
      <p class="dim">There are none.</p>
    {/each}
  </Dialog>
{/if}

<style>
  form {
    gap: 6px;
    padding: 6px;
  }
  textarea {
    padding: 6px 8px;
    border: 0;
    border-radius: 7px;
    background: none;
    color: inherit;
    font: inherit;
    outline-offset: 0;
    resize: none;
  }
</style>
