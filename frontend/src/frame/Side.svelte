<!-- @component The column at the left. Its rows carry the class "item". -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  let { label, children }: { label: string; children: Snippet } = $props()
</script>

<nav aria-label={label}>{@render children()}</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 3px;
    width: 210px;
    padding: 14px 10px;
    border-right: 1px solid var(--line);
    background: var(--side);
  }
  nav :global(.item) {
    padding: 7px 8px;
    border-radius: 7px;
    color: var(--text);
    text-decoration: none;
    outline-offset: -2px;
  }
  nav :global(.item.dim) {
    color: var(--dim);
  }
  nav :global(a.item:hover) {
    background: var(--bg);
  }
  nav :global(.item[aria-current]) {
    background: var(--card);
    box-shadow: inset 0 0 0 1px var(--line);
    color: var(--text);
    font-weight: 600;
  }
</style>
