<!-- @component One line of a file. It wraps, so that nothing hides beyond the edge. -->
<script lang="ts">
  import { count } from '../lib/format'
  import Visible from '../ui/Visible.svelte'
  import type { DiffLine } from './calls'
  import { changedWords, markTokens } from './pairs'
  import { lineStart, type Token } from './rows'

  /** The partner is the line that this one replaced, or was replaced by. */
  let { line, partner, tokens }: { line: DiffLine; partner?: DiffLine; tokens?: Token[] } = $props()

  let room = $state(lineStart)
  const { text } = $derived(line)
  const changed = $derived(changedWords(line, partner))
  const shown = $derived(markTokens(tokens ?? [{ text: text.slice(0, room) }], changed))
</script>

<code>
  {#each shown as token, index (index)}<span data-scope={token.scope} class={{ changed: token.changed }}>
      <Visible text={token.text} kind="output" />
    </span>{/each}
</code>
{#if text.length > room}
  <button type="button" class="small" onclick={() => (room *= 4)}>
    Show more of this line ({count(text.length - room, 'character')} left)
  </button>
{/if}

<style>
  code {
    --keyword: #8a3596;
    --string: #17603f;
    --number: #8f4a00;
    --name: #1d58a7;
    display: block;
    white-space: break-spaces;
    tab-size: 4;
    /* Right-to-left letters would otherwise reorder the code around them. */
    direction: ltr;
    unicode-bidi: bidi-override;
  }
  @media (prefers-color-scheme: dark) {
    code {
      --keyword: #d9a2e8;
      --string: #93d6ac;
      --number: #f0bd7e;
      --name: #8dbcf5;
    }
  }
  [data-scope='keyword'],
  [data-scope='meta'],
  [data-scope='name'],
  [data-scope='selector-tag'] {
    color: var(--keyword);
  }
  [data-scope='string'],
  [data-scope='regexp'],
  [data-scope='code'] {
    color: var(--string);
  }
  [data-scope='number'],
  [data-scope='literal'],
  [data-scope='symbol'],
  [data-scope='variable'],
  [data-scope='bullet'] {
    color: var(--number);
  }
  [data-scope='title'],
  [data-scope='section'],
  [data-scope='type'],
  [data-scope='built_in'],
  [data-scope^='attr'],
  [data-scope='selector-class'] {
    color: var(--name);
  }
  [data-scope='comment'],
  [data-scope='quote'] {
    color: var(--dim);
  }
  .changed {
    background: var(--word);
    color: var(--text);
  }
  button {
    white-space: normal;
    margin: 2px 0 4px;
    padding: 2px 8px;
  }
</style>
