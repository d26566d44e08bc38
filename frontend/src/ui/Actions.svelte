<!-- @component A page's closing row of buttons, which stays in view. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  let { children }: { children: Snippet } = $props()
</script>

<div class="row">{@render children()}</div>

<style>
  div {
    position: sticky;
    bottom: 0;
    margin: auto -4px -20px;
    padding: 10px 4px 20px;
    background: var(--bg);
  }
</style>
