<!-- @component One comment, to read or to edit. -->
<script lang="ts">
  import Visible from '../ui/Visible.svelte'
  import { linesOf, textOf, type Comment } from './comments'
  import { getTab } from './context'
  import { submits } from './keys'

  interface Props {
    comment: Comment
    /** It is not below its lines, so it quotes them, and says this of itself. */
    apart?: string
    /** Takes the focus when the editor or the comment goes. */
    leave?: () => void
  }
  let { comment, apart, leave }: Props = $props()

  const { drafts } = getTab()
  const title = $derived(linesOf(comment).replace(/^./, (first) => first.toUpperCase()))

  function close(text: string) {
    leave?.()
    drafts.close(comment, text)
  }

  function onkeydown(event: KeyboardEvent) {
    if (!submits(event) && (event.key !== 'Escape' || event.isComposing)) return
    event.preventDefault()
    close(textOf(comment))
  }

  // An editor is made anew when the agent moves its line, and what is typed then must not count as keys.
  function takeFocus(area: HTMLElement) {
    queueMicrotask(() => {
      const { opened } = drafts
      const modal = document.querySelector('dialog[open]')
      if (!area.isConnected || opened?.id !== comment.id || (modal && !modal.contains(area))) return
      if (opened.fresh || document.activeElement === document.body) area.focus({ preventScroll: true })
      if (opened.fresh) area.parentElement?.scrollIntoView({ block: 'nearest' })
      opened.fresh = false
    })
  }
</script>

<div class="card col tight" role="group" aria-label="Comment on {linesOf(comment)}">
  <div class="row tight dim">
    <span class="grow">
      {title}{#if apart}&nbsp;· <Visible text={apart} />{/if}
    </span>
    {#if comment.editing === undefined}
      <button type="button" class="quiet" onclick={() => drafts.edit(comment)}>Edit</button>
      <button type="button" class="quiet" onclick={() => close('')}>Delete</button>
    {/if}
  </div>
  {#if apart}<pre class="well dim">{comment.quote.join('\n')}</pre>{/if}
  {#if comment.editing === undefined}
    <p>{comment.text}</p>
  {:else}
    <textarea
      rows="2"
      aria-label="Comment"
      placeholder="What should change here?"
      bind:value={() => comment.editing, (editing) => drafts.change(comment.id, { editing })}
      {onkeydown}
      {@attach takeFocus}></textarea>
    <div class="row tight end">
      <button type="button" onclick={() => close(comment.text)}>Cancel</button>
      <button
        type="button"
        class="primary"
        title="Ctrl+Enter"
        disabled={!textOf(comment)}
        onclick={() => close(textOf(comment))}
      >
        Save
      </button>
    </div>
  {/if}
</div>

<style>
  .card {
    padding: 6px 8px 8px 12px;
    border-color: var(--warn);
  }
  button {
    padding: 2px 8px;
  }
  p {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .end {
    justify-content: end;
  }
  textarea {
    padding: 6px 10px;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--card);
    color: inherit;
    font: inherit;
    outline-offset: 0;
    resize: vertical;
  }
</style>
