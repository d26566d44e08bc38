<script lang="ts" generics="File extends Listed">
  import type { Snippet } from 'svelte'
  import { count, figure } from '../lib/format'
  import Visible from '../ui/Visible.svelte'
  import type { Listed } from './calls'
  import PathName from './PathName.svelte'
  import RowList from './RowList.svelte'
  import type { Selection } from './selection.svelte'
  import Unfold from './Unfold.svelte'

  interface Props {
    selection: Selection<File>
    ticked?: (file: File) => boolean | undefined
    tick?: (file: File) => void
    /** Goes above the rows. */
    head?: Snippet
    /** A warning that takes the place of a row's usual word. */
    warning?: (file: File) => string | undefined
  }
  let { selection, ticked, tick, head, warning }: Props = $props()

  const filterFrom = 12
  const { all, shown } = $derived(selection)
  const risky = $derived(all.filter((file) => file.risky).length)
  const filters = $derived(all.length >= filterFrom || selection.filter !== '' || selection.onlyRisky)
</script>

<div class="card col tight">
  {#if filters}
    <input
      type="search"
      aria-label="Filter by path"
      placeholder="Filter by path"
      bind:value={selection.filter}
    />
    <div class="count row small dim">
      <span class="grow" role="status">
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
      items={shown}
      at={selection.at}
      move={(file) => selection.choose(file)}
      {ticked}
      {tick}
    >
      {#snippet row(file)}
        {const warned = $derived(warning?.(file) ?? (file.unprotected ? 'not protected' : undefined))}
        <PathName path={selection.nameOf(file)} />
        {#if file.risky && file.change !== 'deleted'}<span class="tag warn" title={file.risk}>
            can run code
          </span>{/if}
        {#if file.by}<span class={['tag', { warn: file.by === 'both' }]}>
            {file.by === 'you' ? 'yours' : 'yours too'}
          </span>{/if}
        {#if warned}
          <span class="tag bad">{warned}</span>
        {:else if file.historyLost && file.change !== 'deleted'}
          <span class="tag bad" title={file.refs}>history lost</span>
        {:else if file.change === 'deleted'}
          <span class="word danger">deleted</span>
        {:else if file.change === 'added'}
          <span class="tag">
            {file.type === 'folder' ? 'new folder' : file.type === 'link' ? 'new symlink' : 'new'}
          </span>
        {:else if file.type === 'git'}
          <span class="refs clip dim" title={file.refs}><Visible text={file.refs ?? 'git’s records'} /></span>
        {:else if !file.risky && !file.by}
          <span class="word dim">
            {file.lines?.added || file.lines?.removed
              ? `+${file.lines.added} −${file.lines.removed}`
              : 'changed'}
          </span>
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
    width: clamp(250px, 32%, 420px);
    padding: 6px;
  }
  .count {
    padding: 2px 8px;
  }
  .refs {
    max-width: 75%;
    font-weight: 400;
  }
  .word {
    flex: none;
    font-weight: 400;
  }
</style>
