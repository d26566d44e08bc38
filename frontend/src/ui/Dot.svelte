<script lang="ts">
  import type { Tone } from '../lib/status'

  /** Give a label unless the text beside the dot says the same. */
  let { tone, label }: { tone: Tone; label?: string } = $props()
</script>

<span data-tone={tone} role="img" aria-label={label} aria-hidden={!label}></span>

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
    background: var(--bad);
  }
  [data-tone='off'] {
    border: 1.5px solid var(--dim);
    background: none;
  }
</style>
