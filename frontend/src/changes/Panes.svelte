<!-- @component The list beside the diff. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  let { children }: { children: Snippet } = $props()
</script>

<div>{@render children()}</div>

<style>
  div {
    display: flex;
    flex: 1;
    gap: 10px;
    min-height: 140px;
  }
</style>
