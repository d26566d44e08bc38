<!-- @component A list box, or a tree, of any length: only the rows in view are in the page. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte'

  interface Props {
    label: string
    items: Item[]
    /** The row that the keyboard is on. */
    at?: number
    height?: number
    move?: (item: Item) => void
    /** A click or Enter. */
    press?: (item: Item) => void
    /** Undefined for a row that has no tick box. */
    ticked?: (item: Item) => boolean | undefined
    tick?: (item: Item) => void
    /** Makes it a tree. Only a row that can be opened, which press does, says whether it is. */
    node?: (item: Item) => { level: number; expanded?: boolean }
    row: Snippet<[Item]>
  }
  let { label, items, at = $bindable(0), height = 30, move, press, ticked, tick, node, row }: Props = $props()

  const id = $props.id()
  const spare = 6
  let element = $state<HTMLElement>()
  let top = $state(0)
  let room = $state(0)
  const fit = $derived(Math.ceil(room / height))
  const current = $derived(Math.min(at, items.length - 1))
  const drawn = $derived.by(() => {
    const start = Math.max(0, Math.min(Math.floor(top / height), items.length - fit) - spare)
    const indexes = items.slice(start, start + fit + 2 * spare).map((_, offset) => start + offset)
    // A screen reader must find the current row even when it is scrolled away.
    return current < 0 || indexes.includes(current) ? indexes : [...indexes, current].sort((a, b) => a - b)
  })

  $effect(() => {
    const y = current * height
    if (element)
      element.scrollTop = Math.min(y, Math.max(element.scrollTop, y + height - element.clientHeight))
  })

  export function focus() {
    element?.focus()
  }

  function go(index: number) {
    const to = Math.max(0, Math.min(index, items.length - 1))
    const item = items[to]
    at = to
    if (item !== undefined) move?.(item)
  }

  function onkeydown(event: KeyboardEvent) {
    const item = items[current]
    const page = Math.max(1, fit - 1)
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }
    const step = steps[event.key as keyof typeof steps] as number | undefined
    if (item === undefined) return
    const expanded = node?.(item).expanded
    if (step) go(current + step)
    else if (expanded !== undefined && event.key === (expanded ? 'ArrowLeft' : 'ArrowRight')) press?.(item)
    else if (event.key === ' ' && ticked?.(item) !== undefined) tick?.(item)
    else if (event.key === 'Enter' || event.key === ' ') press?.(item)
    else return
    event.preventDefault()
  }

  function onclick({ target }: MouseEvent) {
    const index = Number((target as Element).closest('[data-index]')?.getAttribute('data-index'))
    const item = items[index]
    if (item === undefined) return
    go(index)
    if ((target as Element).closest('.tick') && ticked?.(item) !== undefined) tick?.(item)
    else press?.(item)
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (both roles are interactive) -->
<div
  class="list"
  role={node ? 'tree' : 'listbox'}
  aria-label={label}
  aria-activedescendant={current < 0 ? undefined : `${id}-${current}`}
  tabindex="0"
  bind:this={element}
  bind:clientHeight={room}
  onscroll={({ currentTarget }) => (top = currentTarget.scrollTop)}
  {onkeydown}
  {onclick}
>
  <div class="rows" style:height="{items.length * height}px">
    {#each drawn as index (index)}
      {const item = $derived(items[index])}
      {#if item !== undefined}
        {const place = $derived(node?.(item))}
        {const checked = $derived(ticked?.(item))}
        <div
          id="{id}-{index}"
          class={['row', { chosen: move && index === current, active: move || press }]}
          role={node ? 'treeitem' : 'option'}
          data-index={index}
          aria-level={place?.level}
          aria-expanded={place?.expanded}
          aria-selected={index === current}
          aria-checked={checked}
          aria-posinset={node ? undefined : index + 1}
          aria-setsize={node ? undefined : items.length}
          style:top="{index * height}px"
          style:height="{height}px"
        >
          {#if ticked}<span class="tick">
              {#if checked !== undefined}<i></i>{/if}
            </span>{/if}
          {@render row(item)}
        </div>
      {/if}
    {/each}
  </div>
</div>

<style>
  .list {
    flex: 1 1 auto;
    min-height: 0;
    overflow-y: auto;
    overflow-anchor: none;
    outline: none;
  }
  .rows {
    position: relative;
  }
  .row {
    position: absolute;
    gap: 6px;
    width: 100%;
    padding: 0 8px;
    border-radius: 7px;
  }
  .active {
    cursor: pointer;
  }
  .active:hover,
  .chosen {
    background: var(--side);
  }
  .chosen {
    font-weight: 600;
  }
  .list:focus-visible [aria-selected='true'] {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  .tick {
    display: grid;
    flex: none;
    place-items: center;
    align-self: stretch;
    width: 28px;
    margin: 0 -4px 0 -8px;
  }
  i {
    display: grid;
    place-items: center;
    width: 14px;
    height: 14px;
    border: 1px solid var(--dim);
    border-radius: 3px;
    background: var(--card);
  }
  [aria-checked='true'] i {
    border-color: var(--accent);
    background: var(--accent);
  }
  [aria-checked='true'] i::after {
    width: 4px;
    height: 8px;
    border: solid var(--on);
    border-width: 0 2px 2px 0;
    transform: translateY(-1px) rotate(45deg) scale(0.85);
    content: '';
  }
</style>
