<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import type { Tone } from '../lib/status'

  /** Give a label unless the text beside the dot says the same. */
  let { tone, label }: { tone: Tone; label?: string } = $props()
</script>

<span data-tone={tone} role="img" aria-label={label} aria-hidden={!label}>
  {#if tone === 'bad'}<CircleAlert size={12} strokeWidth={3} />{/if}
</span>

<style>
  span {
    flex: none;
    width: 8px;
    height: 8px;
    border-radius: 50%;
    background: var(--accent);
  }
  [data-tone='warn'] {
    background: var(--warn);
  }
  [data-tone='bad'] {
    display: flex;
    align-items: center;
    justify-content: center;
    background: none;
    color: var(--bad);
  }
  [data-tone='off'] {
    border: 1.5px solid var(--dim);
    background: none;
  }
</style>
