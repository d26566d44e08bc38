<script lang="ts" generics="File extends Listed">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import { untrack, type Snippet } from 'svelte'
  import { SvelteSet } from 'svelte/reactivity'
  import { count, figure } from '../lib/format'
  import Visible from '../ui/Visible.svelte'
  import { keyOf, type Listed } from './calls'
  import { getTab } from './context'
  import FileRow from './FileRow.svelte'
  import { onKeys } from './keys'
  import RowList from './RowList.svelte'
  import type { Selection } from './selection.svelte'
  import { nodesOf, treeOf, type Node } from './tree'
  import Unfold from './Unfold.svelte'

  interface Props {
    selection: Selection<File>
    ticked?: (file: File) => boolean | undefined
    tick?: (file: File) => void
    /** Goes above the rows. */
    head?: Snippet
    /** A warning that takes the place of a row's usual word. */
    warning?: (file: File) => string | undefined
    seen?: { has: (file: File) => boolean; toggle: (file: File) => void }
  }
  let { selection, ticked, tick, head, warning, seen }: Props = $props()

  const filterFrom = 12
  const { all, shown } = $derived(selection)
  const risky = $derived(all.filter((file) => file.risky).length)
  const filters = $derived(all.length >= filterFrom || selection.filter !== '' || selection.onlyRisky)

  const deepest = 5
  const { drafts } = getTab()
  const closed = new SvelteSet<string>()
  const tree = $derived(treeOf(shown, selection.nameOf))
  const nodes = $derived(nodesOf(tree, (path) => closed.has(path)))
  const comments = $derived.by(() => {
    const counts: Record<string, number> = {}
    for (const key of drafts.written.map(keyOf)) counts[key] = (counts[key] ?? 0) + 1
    return counts
  })
  const openPath = $derived(selection.open && selection.nameOf(selection.open))
  /** The folder that the keyboard is on, until another file opens. */
  let onFolder = $derived<string | undefined>(void openPath)
  const at = $derived.by(() => {
    const folder = nodes.findIndex(({ file, path }) => !file && path === onFolder)
    if (folder >= 0) return folder
    return nodes.findIndex(
      ({ file, path, expanded }) =>
        file === selection.open || (expanded === false && openPath?.startsWith(`${path}/`)),
    )
  })

  // What a filter finds must not hide in a closed folder.
  $effect(() => {
    if (selection.filter || selection.onlyRisky) untrack(() => closed.clear())
  })

  function move({ file, path }: Node<File>) {
    onFolder = file ? undefined : path
    if (file) selection.choose(file)
  }

  function step(by: 1 | -1) {
    const next =
      by > 0 ? nodes.slice(at + 1).find(({ file }) => file) : nodes.slice(0, at).findLast(({ file }) => file)
    if (next) move(next)
  }

  function markSeen() {
    if (!seen || !selection.open) return
    seen.toggle(selection.open)
    if (seen.has(selection.open)) step(1)
  }
</script>

<svelte:window onkeydown={onKeys({ j: () => step(1), k: () => step(-1), s: markSeen })} />
<div class="card col tight">
  {#if filters}
    <input
      type="search"
      aria-label="Filter by path"
      placeholder="Filter by path"
      bind:value={selection.filter}
    />
    <div class="count row small dim">
      <span class="amount" role="status">
        {shown.length < all.length ? `${figure(shown.length)} of ` : ''}{count(all.length, 'change')}
      </span>
      {#if risky || selection.onlyRisky}
        <label class="row tight">
          <input type="checkbox" bind:checked={selection.onlyRisky} />Only risky ({figure(risky)})
        </label>
      {/if}
    </div>
  {/if}
  {@render head?.()}
  {#if shown.length}
    <RowList
      label="Changed files"
      items={nodes}
      {at}
      {move}
      height={28}
      node={(node) => node}
      press={({ file, path }) => file || closed.delete(path) || closed.add(path)}
      ticked={ticked && (({ file }) => file && ticked(file))}
      tick={({ file }) => file && tick?.(file)}
    >
      {#snippet row({ file, path, name, level, expanded })}
        <span class="indent" style:width="{Math.min(level - 1, deepest) * 10}px"></span>
        {#if file}
          <FileRow
            {file}
            {path}
            {name}
            warning={warning?.(file)}
            seen={seen?.has(file)}
            comments={comments[keyOf(file)]}
          />
        {:else}
          {const Arrow = $derived(expanded ? ChevronDown : ChevronRight)}
          <span class="arrow dim"><Arrow size={13} /></span>
          <span class="clip dim" title={path}><Visible text={name} /></span>
        {/if}
      {/snippet}
    </RowList>
  {:else}
    <p class="count dim">{selection.filtering ? 'No path matches.' : 'Git ignores all that has changed.'}</p>
  {/if}
  {#if !selection.filtering}<Unfold
      summary={selection.fold.summary}
      bind:unfolded={selection.unfolded}
    />{/if}
</div>

<style>
  .card {
    flex: none;
    width: clamp(210px, 27%, 400px);
    padding: 6px;
  }
  .count {
    flex-wrap: wrap;
    gap: 0 10px;
    white-space: nowrap;
    padding: 2px 8px;
  }
  .amount {
    flex: auto;
  }
  .indent {
    flex: none;
    margin-right: -6px;
  }
  .arrow {
    display: flex;
    margin: 0 -3px;
  }
</style>
