<script lang="ts">
  import type { Snippet } from 'svelte'
  import { fileSize } from '../files/size'
  import type { Loaded } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import Visible from '../ui/Visible.svelte'
  import type { Change, Diff } from './calls'
  import DiffLines from './DiffLines.svelte'

  interface Props {
    file: Change
    name: string
    loaded: Loaded<Diff>
    retry: () => void
    action: Snippet
    notes?: Snippet
  }
  let { file, name, loaded, retry, action, notes }: Props = $props()

  const diff = $derived(loaded.value)
  const facts = $derived.by(() => {
    if (!diff) return []
    const { type, change, note, oldMode, newMode, oldSize, newSize, hunks } = diff
    const sizes = { added: [newSize], deleted: [oldSize], modified: [oldSize, newSize] }[change]
    return [
      note,
      type === 'link' && 'This is a symlink. Its text is where it points.',
      oldMode && newMode && oldMode !== newMode && `Its mode was ${oldMode}, and is now ${newMode}.`,
      type === 'file' && !hunks.length && oldSize + newSize > 0 && sizes.map(fileSize).join(' → '),
    ].filter((fact) => !!fact)
  })
</script>

<article class="card grow" aria-label="Change">
  <div class="head row">
    <h2 class="grow"><Visible text={name} /></h2>
    {@render action()}
  </div>
  <div class="notes col tight">
    {@render notes?.()}
    {#if file.refs}
      <p class={['note', { bad: file.historyLost }]}><b>Since then:</b> <Visible text={file.refs} />.</p>
    {/if}
    {#if file.by === 'you'}
      <p class="note"><b>Your save.</b> The sandbox did not change this, so an undo leaves it alone.</p>
    {:else if file.by === 'both'}
      <p class="note warn"><b>You saved it too.</b> An undo keeps your version, or goes back to it.</p>
    {/if}
    {#if file.risk}<p class="note warn"><b>Can run code.</b> <Prose text={file.risk} /></p>{/if}
    <ProblemNote problem={loaded.problem} {retry} />
    {#if facts.length}<p class="dim">{facts.join(' ')}</p>{/if}
    {#if !diff && !loaded.problem}<p class="late dim" role="status">Loading…</p>{/if}
  </div>
  {#if diff?.hunks.length}<DiffLines {diff} />{/if}
</article>

<style>
  article {
    display: flex;
    flex-direction: column;
    padding: 0;
    overflow: hidden;
  }
  .head {
    padding: 8px 14px;
    border-bottom: 1px solid var(--line);
  }
  h2 {
    max-height: 4.5em;
    overflow: hidden;
    overflow-wrap: anywhere;
  }
  .notes:has(:global(*)) {
    padding: 10px 14px 2px;
  }
  /* Most diffs come too soon for the word to be read. */
  .late {
    animation: appear 0s 0.3s backwards;
  }
  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
