<!-- @component The lines of any diff, of any length. In the Changes tab, they can be selected and commented on. -->
<script lang="ts">
  import { tick, untrack } from 'svelte'
  import { SvelteSet } from 'svelte/reactivity'
  import { keyOf, type Diff, type DiffLine, type SharedPath } from './calls'
  import CommentCard from './CommentCard.svelte'
  import { anchorOf, locate, startOf, type Comment } from './comments'
  import { getTab } from './context'
  import DiffRows, { type Picking } from './DiffRows.svelte'
  import { onKeys } from './keys'
  import { pairsOf, partnersIn } from './pairs'
  import { gapsOf, hunksOf, linesIn, type Gap, type Row } from './rows'

  interface Props {
    diff: Pick<Diff, 'path' | 'type' | 'hunks'>
    /** The new file's text, from which the lines between the hunks can be shown. */
    whole?: string
    sideBySide?: boolean
    /** The file that comments are about. */
    file?: SharedPath
  }
  let { diff, whole, sideBySide = false, file }: Props = $props()

  const rowsPerPart = 100
  const tab = untrack(() => file && getTab())
  const asked = new SvelteSet<number>()
  let scroller = $state<HTMLElement>()
  let dragging = false

  const comments = $derived(tab?.drafts.all.filter((comment) => file && keyOf(comment) === keyOf(file)) ?? [])
  const wholeLines = $derived(whole?.match(/[^\n]*\n|[^\n]+/g) ?? [])
  // A list that is read again brings a new diff with the same hunks.
  const given = $derived(diff.hunks)
  const gaps = $derived(gapsOf({ hunks: given }, wholeLines.length))
  const holds = (gap: Gap, { end: { new: at = 0, text } }: Comment) =>
    at >= gap.new && at < gap.new + gap.count && startOf(wholeLines[at - 1] ?? '') === text
  // As text, so that typing a comment does not lay the rows out again.
  const opened = $derived(
    gaps
      .map((gap) => Number(!!whole && (asked.has(gap.new) || comments.some((one) => holds(gap, one)))))
      .join(''),
  )
  // Each gap, empty while it is closed, and then the hunk after it.
  const runs = $derived(
    hunksOf({
      hunks: gaps.flatMap((gap, at) => [
        { lines: opened[at] === '1' ? linesIn(gap, wholeLines) : [] },
        given[at] ?? { lines: [] },
      ]),
    }),
  )
  const lines = $derived(runs.flat())
  const places = $derived(new Map(lines.map((line, at) => [line, at])))
  const pairs = $derived(runs.map(pairsOf))
  const partners = $derived(partnersIn(pairs))
  const parts = $derived.by(() => {
    const rows = runs.flatMap((run, at): Row[] => {
      const gap = at % 2 || run.length ? undefined : gaps[at / 2]
      if (gap) return gap.count > 0 && (at || whole) ? [gap] : []
      return sideBySide ? (pairs[at] ?? []) : run.map((line) => [line])
    })
    return Array.from({ length: Math.ceil(rows.length / rowsPerPart) }, (_, at) =>
      rows.slice(at * rowsPerPart, (at + 1) * rowsPerPart),
    )
  })
  const digits = $derived(
    String(lines.reduce((most, line) => Math.max(most, line.old ?? 0, line.new ?? 0), 0)).length,
  )
  const placed = $derived(comments.map((comment) => ({ comment, line: locate(comment, lines) })))

  /** Where the selection began, and where it has got to. It is for these very lines. */
  let selected = $derived<{ from: number; to: number } | undefined>(void lines)
  const [first, last] = $derived(
    selected ? [Math.min(selected.from, selected.to), Math.max(selected.from, selected.to)] : [-1, -1],
  )
  const cursor = $derived(selected && lines[selected.to])
  const partOf = (line?: DiffLine) =>
    line ? parts.findIndex((rows) => rows.some((row) => Array.isArray(row) && row.includes(line))) : NaN
  const cursorPart = $derived(partOf(cursor))

  function select(to: number, extend: boolean) {
    selected = { from: extend && selected ? selected.from : to, to }
  }

  async function go(to: number, extend: boolean, block: ScrollLogicalPosition) {
    if (!lines[to]) return
    select(to, extend)
    scroller?.focus({ preventScroll: true })
    await tick()
    scroller?.querySelector('[data-cursor]')?.scrollIntoView({ block })
  }

  function goToChange(step: 1 | -1) {
    const begins = (at: number) => lines[at]?.kind !== 'same' && (lines[at - 1]?.kind ?? 'same') === 'same'
    let at = (selected?.to ?? -1) + step
    while (lines[at] && !begins(at)) at += step
    return go(at, false, 'center')
  }

  async function comment() {
    if (!selected) await goToChange(1)
    if (file && selected) tab?.drafts.begin(file, anchorOf(lines.slice(first, last + 1)), tab.turn)
  }

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!file || !step || event.target !== scroller) return
    event.preventDefault()
    void go(selected ? selected.to + step : firstInView(), event.shiftKey, 'nearest')
  }

  function firstInView(): number {
    const top = scroller?.getBoundingClientRect().top ?? 0
    const drawn = [...(scroller?.querySelectorAll<HTMLElement>('[data-place]') ?? [])]
    return Number(drawn.find((cell) => cell.getBoundingClientRect().top >= top)?.dataset.place ?? 0)
  }

  const picking: Picking = {
    placeOf: (line) => places.get(line) ?? 0,
    has: (place) => place >= first && place <= last,
    isCursor: (line) => line === cursor,
    press: (place, extend) => ((dragging = true), select(place, extend)),
    enter: (place) => dragging && select(place, true),
    choose: (place) => (select(place, false), comment()),
  }

  function release() {
    if (dragging) void comment()
    dragging = false
  }

  const shortcuts = onKeys({ n: () => goToChange(1), p: () => goToChange(-1), c: comment })
  const leave = () => scroller?.focus({ preventScroll: true })
</script>

<svelte:window
  onkeydown={file && shortcuts}
  onpointerup={release}
  onpointercancel={() => (dragging = false)}
/>

{#snippet below(row: (DiffLine | undefined)[])}
  {#each placed.filter(({ line }) => line && row.includes(line)) as { comment } (comment.id)}
    <tr><td colspan={3 * row.length}><div class="comment"><CommentCard {comment} {leave} /></div></td></tr>
  {/each}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (the keyboard moves in it) -->
<div
  class="scroll"
  role="group"
  aria-label="Diff"
  tabindex="0"
  style:--digits={digits}
  bind:this={scroller}
  {onkeydown}
>
  {#each placed.filter(({ line }) => !line) as { comment } (comment.id)}
    <div class="comment"><CommentCard {comment} {leave} apart="its line is not in this diff" /></div>
  {/each}
  {#each parts as rows, at (at)}
    <DiffRows
      {rows}
      {partners}
      {sideBySide}
      {scroller}
      {below}
      path={diff.path}
      type={diff.type}
      wanted={at === 0 || Math.abs(at - cursorPart) <= 1}
      picking={file && picking}
      open={whole ? (gap) => asked.add(gap.new) : undefined}
    />
  {/each}
</div>

<style>
  .scroll {
    padding: 8px 0;
    outline-offset: -2px;
  }
  td {
    padding: 0;
  }
  .comment {
    padding: 6px 10px;
  }
</style>
