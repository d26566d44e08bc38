<!-- @component Text that an agent may have written, with signs for all that could not be seen. -->
<script lang="ts">
  import { reveal, type TextKind } from '../lib/visible'

  let { text, kind = 'command' }: { text: string; kind?: TextKind } = $props()
</script>

{#each reveal(text, kind) as piece, index (index)}{#if piece.sign}<span>
      {piece.text}
    </span>{:else}{piece.text}{/if}{/each}

<style>
  span {
    display: inline-block;
    margin: 0 1px;
    padding: 0 3px;
    border: 1px solid;
    border-radius: 4px;
    background: var(--bad-bg);
    color: var(--bad);
    font: 10px/1.3 var(--mono);
  }
</style>
