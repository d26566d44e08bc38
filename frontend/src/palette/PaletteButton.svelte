<script lang="ts">
  import Search from '@lucide/svelte/icons/search'
  import { palette, paletteKeys } from './state.svelte'
</script>

<button
  class="quiet"
  aria-label="Command palette"
  title="Go to anything ({paletteKeys})"
  onclick={() => (palette.open = true)}
>
  <Search size={15} />
</button>

<style>
  button {
    display: flex;
    align-items: center;
    padding: 0 8px;
    border-color: var(--line);
  }
</style>
