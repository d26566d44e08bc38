<!-- @component A command or path, to the letter. When it does not fit, its end is shown as well. -->
<script lang="ts">
  import type { Part } from '../api/types'
  import { tail } from '../lib/visible'
  import Visible from './Visible.svelte'

  let { text, parts, label }: { text: string; parts?: Part[]; label: string } = $props()

  let boxHeight = $state(0)
  let textHeight = $state(0)
  const overflows = $derived(textHeight > boxHeight + 2)
  // Marks are an aid: they never get to change the text that is reviewed.
  const shown: Part[] = $derived(parts?.map((part) => part.text).join('') === text ? parts : [{ text }])
</script>

<div class="col tight">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls by keyboard) -->
  <div
    class="frame"
    role="group"
    aria-label={label}
    tabindex={overflows ? 0 : undefined}
    bind:clientHeight={boxHeight}
  >
    <pre bind:clientHeight={textHeight}>{#each shown as part, index (index)}{#if part.marked}<mark
            ><Visible text={part.text} /></mark
          >{:else}<Visible text={part.text} />{/if}{/each}</pre>
  </div>
  {#if overflows}
    <p class="note warn">
      {[...text].length} characters in all: scroll to read them. It ends with
      <code>…<Visible text={tail(text, 80)} /></code>
    </p>
  {/if}
</div>

<style>
  .frame {
    max-height: min(22vh, 260px);
    overflow-y: auto;
  }
  pre {
    font-size: 13px;
    white-space: break-spaces;
  }
  /* Right-to-left letters would otherwise reorder the words around them. */
  pre,
  mark,
  code {
    direction: ltr;
    unicode-bidi: bidi-override;
  }
  mark {
    padding: 2px 3px;
    border-radius: 4px;
    background: var(--warn-bg);
    color: var(--warn);
  }
</style>
