<!-- @component One changed file, in whichever view. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { fileSize } from '../files/size'
  import { figure } from '../lib/format'
  import type { Loaded } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import Visible from '../ui/Visible.svelte'
  import type { Listed, Shown } from './calls'
  import { getTab } from './context'
  import DiffLines from './DiffLines.svelte'
  import Pictures from './Pictures.svelte'

  interface Props {
    file: Listed
    name: string
    loaded: Loaded<Shown>
    retry: () => void
    action: Snippet
    notes?: Snippet
  }
  let { file, name, loaded, retry, action, notes }: Props = $props()

  const tab = getTab()
  const diff = $derived(loaded.value)
  const pictured = $derived(!!(diff?.before?.image || diff?.after?.image))
  const facts = $derived.by(() => {
    if (!diff) return []
    const { note, oldMode, newMode, before, after, hunks } = diff
    const [oldSize, newSize] = [diff.oldSize ?? before?.size ?? 0, diff.newSize ?? after?.size ?? 0]
    const sizes = { added: [newSize], deleted: [oldSize], modified: [oldSize, newSize] }[file.change]
    return [
      !pictured && note,
      file.type === 'link' && 'This is a symlink. Its text is where it points.',
      oldMode && newMode && oldMode !== newMode && `Its mode was ${oldMode}, and is now ${newMode}.`,
      file.type === 'file' &&
        !pictured &&
        !hunks.length &&
        oldSize + newSize > 0 &&
        sizes.map(fileSize).join(' → '),
    ].filter((fact) => !!fact)
  })
</script>

<article class="card grow" aria-label="Change">
  <div class="head row">
    <h2 class="grow"><Visible text={name} /></h2>
    {#if file.lines?.added || file.lines?.removed}
      <span class="lines">
        <span class="plus">+{figure(file.lines.added)}</span>
        <span class="danger">−{figure(file.lines.removed)}</span>
      </span>
    {/if}
    {@render action()}
  </div>
  <div class="notes col tight">
    {@render notes?.()}
    {#if file.from}<p class="dim">Moved from <Visible text={file.from} /></p>{/if}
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
  {#if pictured}<Pictures before={diff?.before} after={diff?.after} />{/if}
  {#if diff?.hunks.length}
    <DiffLines
      {file}
      diff={{ path: file.path, type: file.type, hunks: diff.hunks }}
      whole={diff.after?.text}
      sideBySide={tab.sideBySide && file.change === 'modified'}
    />
  {/if}
</article>

<style>
  article {
    display: flex;
    flex-direction: column;
    padding: 0;
    overflow: hidden;
  }
  .head {
    flex-wrap: wrap;
    justify-content: end;
    gap: 4px 10px;
    padding: 6px 6px 6px 14px;
    border-bottom: 1px solid var(--line);
  }
  h2 {
    flex-basis: 120px;
    max-height: 4.5em;
    overflow: hidden;
    overflow-wrap: anywhere;
  }
  .lines {
    white-space: nowrap;
  }
  .plus {
    color: var(--accent);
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
