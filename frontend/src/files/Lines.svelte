<!-- @component Text with line numbers. Two blocks, not a row for each line, keep a long file quick. -->
<script lang="ts">
  import { reveal } from '../lib/visible'
  import Visible from '../ui/Visible.svelte'

  let { text }: { text: string } = $props()

  const mostSigns = 2000
  const numbers = $derived(
    text
      .split('\n')
      .map((_, index) => index + 1)
      .join('\n'),
  )
  const signed = $derived(reveal(text, 'output').length <= 2 * mostSigns)
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div role="group" aria-label="Text" tabindex="0">
  <pre class="numbers dim" aria-hidden="true">{numbers}</pre>
  <pre>{#if signed}<Visible {text} kind="output" />{:else}{text}{/if}</pre>
</div>

<style>
  div {
    display: grid;
    flex: 1;
    grid-template-columns: max-content max-content;
    min-height: 0;
    overflow: auto;
    outline-offset: -2px;
  }
  pre {
    padding: 8px 12px 8px 0;
    line-height: 19px;
    white-space: pre;
    tab-size: 4;
  }
  .numbers {
    position: sticky;
    left: 0;
    min-width: 44px;
    padding-left: 12px;
    background: var(--card);
    text-align: right;
    -webkit-user-select: none;
    user-select: none;
  }
</style>
