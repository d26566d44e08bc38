<!-- @component Offers to hide the files that look as if they hold keys. -->
<script lang="ts">
  import Visible from '../ui/Visible.svelte'

  let { globs, hide }: { globs: string[]; hide: (glob: string) => unknown } = $props()
</script>

{#if globs.length}
  <div class="note warn row wrap" role="group" aria-label="Files that may hold keys">
    <span class="grow">The agent can read files here that may hold keys.</span>
    {#each globs as glob (glob)}
      <button type="button" onclick={() => hide(glob)}>
        Hide <code><Visible text={glob} kind="output" /></code>
      </button>
    {/each}
  </div>
{/if}

<style>
  span {
    min-width: 200px;
  }
  button {
    padding: 2px 10px;
    color: var(--text);
    white-space: normal;
  }
</style>
