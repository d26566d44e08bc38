<!-- @component Some rows of a diff. They are in the page only while they are near the view, and else keep their room. -->
<script lang="ts" module>
  import type { DiffLine } from './calls'

  /** How lines are selected, each by its place in the diff. */
  export interface Picking {
    placeOf: (line: DiffLine) => number
    has: (place: number) => boolean
    isCursor: (line: DiffLine) => boolean
    press: (place: number, extend: boolean) => unknown
    enter: (place: number) => unknown
    /** A click with no pointer, as a screen reader makes it. */
    choose: (place: number) => unknown
  }
</script>

<script lang="ts">
  import type { Snippet } from 'svelte'
  import { count } from '../lib/format'
  import type { Diff } from './calls'
  import { grammarFor } from './languages'
  import LineText from './LineText.svelte'
  import type { Gap, Row, Token } from './rows'

  interface Props extends Pick<Diff, 'path' | 'type'> {
    rows: Row[]
    partners: Map<DiffLine, DiffLine>
    sideBySide: boolean
    scroller?: HTMLElement
    /** They are drawn wherever the view is. */
    wanted: boolean
    picking?: Picking
    open?: (gap: Gap) => void
    below: Snippet<[(DiffLine | undefined)[]]>
  }
  let { path, type, rows, partners, sideBySide, scroller, wanted, picking, open, below }: Props = $props()

  const rowHeight = 19
  const signs = { same: '', added: '+', removed: '−' }
  let near = $state(false)
  let measured = $state<number>()
  let colours = $state.raw<Map<DiffLine, Token[]>>()
  const drawn = $derived(wanted || near)
  const grammar = $derived(type === 'file' && grammarFor(path) ? path : undefined)

  function watch(part: HTMLElement) {
    if (!scroller) return
    const observer = new IntersectionObserver((entries) => (near = !!entries.at(-1)?.isIntersecting), {
      root: scroller,
      rootMargin: '800px 0px',
    })
    observer.observe(part)
    return () => observer.disconnect()
  }

  $effect(() => {
    if (!drawn || !grammar) return
    const name = grammar
    const hunks: DiffLine[][] = [[]]
    for (const row of rows)
      if (Array.isArray(row)) hunks.at(-1)?.push(...new Set(row.filter((line) => !!line)))
      else hunks.push([])
    let current = true
    import('./highlight')
      .then(({ highlight }) => (current ? highlight(name, hunks) : undefined))
      .then((coloured) => current && (colours = coloured))
      .catch(() => undefined) // the text is whole without its colours
    return () => (current = false)
  })
</script>

{#snippet cells(line: DiffLine, number?: number)}
  {const place = $derived(picking?.placeOf(line) ?? 0)}
  <td class={['margin mono dim', line.kind, { selected: picking?.has(place) }]}>
    {#if picking}
      <button
        type="button"
        class="number"
        tabindex="-1"
        title="Comment"
        aria-label="Comment on {line.new ? '' : 'removed '}line {line.new ?? line.old}"
        data-place={place}
        data-cursor={picking.isCursor(line) || undefined}
        onpointerdown={({ button, shiftKey }) => button === 0 && picking.press(place, shiftKey)}
        onpointerenter={() => picking.enter(place)}
        onclick={({ detail }) => detail === 0 && picking.choose(place)}
      >
        {number}
      </button>
    {:else}<span class="number">{number}</span>{/if}
  </td>
  <td class={['margin sign mono', line.kind]}>{signs[line.kind]}</td>
  <td class={['text', line.kind]}>
    <LineText {line} partner={partners.get(line)} tokens={colours?.get(line)} />
    {#if line.noNewline && type !== 'link' && line.kind !== 'same'}
      <span class="margin small dim">No line break at the end</span>
    {/if}
  </td>
{/snippet}

<div style:height={drawn ? undefined : `${measured || rows.length * rowHeight}px`} {@attach watch}>
  {#if drawn}
    <table bind:offsetHeight={measured}>
      <colgroup>
        {#each sideBySide ? ['old', 'new'] : ['both'] as side (side)}
          <col class="numbers mono" /><col class="signs" /><col />
        {/each}
      </colgroup>
      <tbody>
        {#each rows as row, at (at)}
          {#if Array.isArray(row)}
            <tr>
              {#each row as line, side (side)}
                {#if line}
                  {@render cells(line, sideBySide && !side ? line.old : (line.new ?? line.old))}
                {:else}<td class="none" colspan="3"></td>{/if}
              {/each}
            </tr>
            {@render below(row)}
          {:else}
            <tr>
              <td class="gap small dim" colspan={sideBySide ? 6 : 3}>
                {#if open}
                  <button type="button" onclick={() => open(row)}>
                    Show {count(row.count, 'unchanged line')}
                  </button>
                {:else}<span>{count(row.count, 'unchanged line')}</span>{/if}
              </td>
            </tr>
          {/if}
        {/each}
      </tbody>
    </table>
  {/if}
</div>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }
  .numbers {
    width: calc(var(--digits) * 1ch + 14px);
  }
  .signs {
    width: 16px;
  }
  td {
    padding: 0;
    vertical-align: top;
  }
  button {
    border: 0;
    border-radius: 0;
    background: none;
    font-weight: inherit;
  }
  .margin {
    -webkit-user-select: none;
    user-select: none;
  }
  .number {
    display: block;
    width: 100%;
    padding: 0 4px 0 0;
    text-align: right;
    white-space: nowrap;
  }
  .sign {
    text-align: center;
  }
  .text {
    padding-right: 8px;
  }
  .added {
    --word: color-mix(in srgb, var(--accent) 26%, transparent);
    background: var(--soft);
  }
  .removed {
    --word: color-mix(in srgb, var(--bad) 26%, transparent);
    background: var(--bad-bg);
  }
  .selected,
  button.number:hover {
    background: var(--accent);
    color: var(--on);
  }
  .none,
  .gap {
    background: var(--side);
  }
  .gap > * {
    display: block;
    width: 100%;
    padding: 3px 14px;
    text-align: left;
    outline-offset: -2px;
  }
  .gap button:hover {
    color: var(--text);
  }
</style>
