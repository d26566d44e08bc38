<script lang="ts">
  import CornerLeftUp from '@lucide/svelte/icons/corner-left-up'
  import Visible from '../ui/Visible.svelte'
  import type { Entry, Listing } from './calls'
  import { iconOf } from './icons'
  import { fileSize } from './size'

  interface Props {
    listing: Listing
    chosen?: Entry
    open: (entry: Entry) => void
    go: (path: string) => void
  }
  let { listing, chosen, open, go }: Props = $props()

  const pageSize = 300
  const filterFrom = 15
  let filter = $state('')
  let shown = $state(pageSize)
  const matching = $derived(
    listing.entries.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase())),
  )

  function titleOf({ name, link, kind }: Entry): string {
    const why = link
      ? 'It leads to no file that the sandbox can see.'
      : 'It is no ordinary file, or its name is not UTF-8.'
    return (link ? `${name} → ${link}` : name) + (kind === 'other' ? `\n${why}` : '')
  }

  function step(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!by) return
    event.preventDefault()
    const rows = [...(event.currentTarget.closest('ul')?.querySelectorAll('button') ?? [])]
    rows[rows.findIndex((row) => row === event.currentTarget) + by]?.focus()
  }

  /** Keeps the keyboard in the list when the row that had it has gone with its folder. */
  function inheritFocus(list: HTMLElement) {
    if (document.activeElement === document.body) list.querySelector('button')?.focus()
  }
</script>

<div class="card col tight">
  {#if filter || listing.entries.length >= filterFrom}
    <input type="search" aria-label="Filter by name" placeholder="Filter by name" bind:value={filter} />
  {/if}
  <div class="scroll">
    <ul aria-label="Entries" {@attach inheritFocus}>
      {#if listing.parent}
        <li>
          <button type="button" class="dim row" onkeydown={step} onclick={() => go(listing.parent ?? '')}>
            <CornerLeftUp size={15} />Up one folder
          </button>
        </li>
      {/if}
      {#each matching.slice(0, shown) as entry, index (index)}
        {const Icon = $derived(iconOf(entry))}
        <li>
          <button
            type="button"
            class="row"
            title={titleOf(entry)}
            aria-current={entry === chosen}
            aria-disabled={entry.kind === 'other'}
            onkeydown={step}
            onclick={() => entry.kind !== 'other' && open(entry)}
          >
            <Icon size={15} color="var(--{entry.kind === 'folder' ? 'accent' : 'dim'})" />
            <span class={['grow clip', { folder: entry.kind === 'folder' }]}>
              <Visible text={entry.name} />{entry.kind === 'folder' ? '/' : ''}
            </span>
            {#if entry.link}<span class="tag">symlink</span>{/if}
            {#if entry.kind === 'file'}<span class="small dim">{fileSize(entry.size)}</span>{/if}
          </button>
        </li>
      {/each}
    </ul>
    {#if !matching.length}
      <p class="dim">{filter ? 'No name matches.' : 'This folder is empty.'}</p>
    {:else if matching.length > shown}
      <button type="button" class="dim" onclick={() => (shown += pageSize)}>
        Show more ({matching.length - shown} left)
      </button>
    {/if}
  </div>
  {#if listing.truncated}<p class="small dim">
      Only {listing.entries.length} of its entries are listed.
    </p>{/if}
</div>

<style>
  .card {
    padding: 6px;
  }
  .scroll {
    scroll-padding: 0;
  }
  button {
    gap: 6px;
    width: 100%;
    padding: 4px 8px;
    border: 0;
    background: none;
    font-weight: 400;
    text-align: left;
    outline-offset: -2px;
  }
  button:hover,
  [aria-current='true'] {
    background: var(--side);
  }
  .folder,
  [aria-current='true'] {
    font-weight: 600;
  }
  p {
    padding: 4px 8px;
  }
</style>
