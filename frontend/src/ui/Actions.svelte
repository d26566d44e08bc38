<!-- @component A page's closing row of buttons, which stays in view, with an edge while it hides some of the page. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  let { children }: { children: Snippet } = $props()

  let overlapping = $state(false)

  // Only while it sticks is its last pixel out of view.
  function watch(row: HTMLElement) {
    const observer = new IntersectionObserver(
      (changes) => (overlapping = (changes.at(-1)?.intersectionRatio ?? 1) < 1),
      { threshold: 1 },
    )
    observer.observe(row)
    return () => observer.disconnect()
  }
</script>

<div class={['row', { overlapping }]} {@attach watch}>{@render children()}</div>

<style>
  div {
    position: sticky;
    bottom: -1px;
    margin: auto -4px -16px;
    padding: 10px 4px 16px;
    background: var(--bg);
  }
  .overlapping {
    box-shadow:
      0 -1px var(--line),
      0 -10px 10px -8px rgb(0 0 0 / 22%);
  }
</style>
