<!-- @component A Settings page in sections, under a bar that stays in view and leads to each. Each has an address. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte'
  import { on } from 'svelte/events'
  import { router } from '../lib/router.svelte'
  import { parseSection, sectionHref } from '../settings/address'
  import { sections, type SectionTitle } from '../settings/sections'

  /** One that is false is left out. */
  let { chapters }: { chapters: Partial<Record<SectionTitle, Snippet | false>> } = $props()

  const shown = $derived(
    Object.entries(chapters).flatMap(([title, content]) =>
      content ? [{ title: title as SectionTitle, content }] : [],
    ),
  )
  const parts: HTMLElement[] = $state([])
  let current = $state(0)
  // Parts grow as they load, so what was asked for is kept in place until the person moves on.
  let hold: (() => void) | undefined

  $effect(() => {
    void router.route
    const { section, field } = parseSection(location.hash)
    untrack(() => {
      const index = shown.findIndex(({ title }) => title.toLowerCase() === section)
      if (index >= 0) jump(index, field)
    })
  })

  function jump(index: number, field?: string) {
    const control = field ? parts[index]?.querySelector<HTMLElement>(`[id="${field}"]`) : undefined
    const target = control ?? parts[index]
    target?.focus({ preventScroll: true })
    hold = () => target?.scrollIntoView({ block: control ? 'center' : 'start' })
    hold()
    mark(index)
  }

  /** The address follows, so that a reload or a copied link comes back here. */
  function mark(index: number) {
    const { page } = parseSection(location.hash)
    const title = shown[index]?.title
    if (page && title) history.replaceState(null, '', sectionHref(page, title))
    current = index
  }

  function watchSize(part: HTMLElement) {
    const observer = new ResizeObserver(() => hold?.())
    observer.observe(part)
    return () => observer.disconnect()
  }

  function follow(bar: HTMLElement) {
    const page = bar.closest('.scroll')
    if (!page) return
    const scrolled = () => {
      if (hold) return
      // The last part may be too short to reach the top.
      const atEnd = page.scrollTop + page.clientHeight >= page.scrollHeight - 1
      const line = atEnd ? Infinity : bar.getBoundingClientRect().bottom + 40
      const last = shown.findLastIndex((_, at) => (parts[at]?.getBoundingClientRect().top ?? 0) < line)
      if (Math.max(last, 0) !== current) mark(Math.max(last, 0))
    }
    const moves = ['wheel', 'pointerdown', 'keydown', 'focusout']
    const stops = [
      on(page, 'scroll', scrolled),
      ...moves.map((move) => on(page, move, () => (hold = undefined), { passive: true })),
    ]
    return () => stops.forEach((stop) => stop())
  }
</script>

<div class="bar row wrap" role="group" aria-label="Jump to" {@attach follow}>
  {#each shown as { title }, index (title)}
    {const Icon = $derived(sections[title].icon)}
    <button class="quiet row" aria-current={index === current} onclick={() => jump(index)}>
      <Icon size={14} />{title}
    </button>
  {/each}
</div>
{#each shown as { title, content }, index (title)}
  <div class="part col" data-title={title} tabindex="-1" bind:this={parts[index]} {@attach watchSize}>
    {@render content()}
  </div>
{/each}

<style>
  .bar {
    position: sticky;
    z-index: 1;
    top: 0;
    gap: 2px;
    margin: -8px -4px;
    padding: 8px 4px;
    background: var(--bg);
  }
  button {
    gap: 5px;
    padding: 3px 7px;
    outline-offset: 0;
  }
  [aria-current='true'] {
    background: var(--soft);
    color: var(--accent);
  }
  .part {
    outline: none;
  }
  .part + .part::before {
    content: attr(data-title);
    margin: 10px 2px -4px;
    color: var(--dim);
    font-size: 11px;
    font-weight: 600;
    letter-spacing: 0.06em;
    text-transform: uppercase;
  }
  :global(.scroll):has(.bar) {
    scroll-padding-top: 47px;
  }
</style>
