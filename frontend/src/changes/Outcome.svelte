<!-- @component Says what an undo or an apply did. It takes the focus, since the button that set it off may be gone. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Prose from '../ui/Prose.svelte'
  import PathResults from './PathResults.svelte'
  import type { PathResult } from './words'

  interface Props {
    summary: string
    results: PathResult[]
    /** Something failed that is no path. */
    flawed?: boolean
    dismiss: () => void
    children?: Snippet
  }
  let { summary, results, flawed = false, dismiss, children }: Props = $props()

  let detailed = $state(false)

  function inheritFocus(note: HTMLElement) {
    // Not from someone who is only passing through the tabs.
    queueMicrotask(() => document.activeElement?.matches('[role=tab], [type=radio]') || note.focus())
  }
</script>

<section
  class={['note row', flawed || results.some(({ tone }) => tone) ? 'warn' : 'good']}
  aria-label="Outcome"
  tabindex="-1"
  {@attach inheritFocus}
>
  <p class="grow" role="status"><Prose text={summary} /></p>
  {#if results.length}<button type="button" onclick={() => (detailed = true)}>Details</button>{/if}
  {@render children?.()}
  <button type="button" class="quiet" aria-label="Dismiss" onclick={dismiss}>✕</button>
</section>
{#if detailed}
  <Dialog title="What was done" width={600} close={() => (detailed = false)}>
    <PathResults label="Paths" items={results} resultOf={(result) => result} />
  </Dialog>
{/if}

<style>
  section {
    gap: 6px;
    padding: 6px 4px 6px 12px;
    outline: none;
  }
  .good {
    background: var(--soft);
  }
</style>
