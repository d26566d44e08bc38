<!-- @component The files with keys that were let in, with a click that takes each back. -->
<script lang="ts">
  import Visible from '../ui/Visible.svelte'
  import { within } from './words'

  let { entries, top, unshow }: { entries: string[]; top: string; unshow: (entry: string) => unknown } =
    $props()
</script>

{#each entries as entry (entry)}
  <div class="note warn row">
    <span class="grow">
      The agent can read the keys in <code><Visible text={within(top, entry)} kind="output" /></code>.
    </span>
    <button type="button" aria-label="Keep {within(top, entry)} out" onclick={() => unshow(entry)}>
      Keep out
    </button>
  </div>
{/each}

<style>
  button {
    padding: 2px 10px;
    color: var(--text);
  }
</style>
