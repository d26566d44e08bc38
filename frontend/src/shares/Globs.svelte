<!-- @component The globs of hidden files, with a field for one more. -->
<script lang="ts">
  import Visible from '../ui/Visible.svelte'

  interface Props {
    globs: string[]
    typed?: string
    /** Resolves to false if the glob was refused. */
    add: (glob: string) => Promise<boolean> | boolean
    remove: (glob: string) => unknown
  }
  let { globs, typed = $bindable(''), add, remove }: Props = $props()

  async function addTyped() {
    if (typed.trim() && (await add(typed.trim()))) typed = ''
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter') return
    event.preventDefault()
    void addTyped()
  }
</script>

<div class="row wrap">
  {#each globs as glob (glob)}
    <span class="row well glob">
      <code><Visible text={glob} kind="output" /></code>
      <button type="button" class="quiet" aria-label="Stop hiding {glob}" onclick={() => remove(glob)}>
        ×
      </button>
    </span>
  {/each}
  <div class="row entry">
    <input
      class="mono grow"
      aria-label="Files to hide"
      placeholder="A name or glob, such as *.pem"
      autocomplete="off"
      spellcheck="false"
      bind:value={typed}
      {onkeydown}
    />
    <button type="button" disabled={!typed.trim()} onclick={addTyped}>Hide</button>
  </div>
</div>

<style>
  .glob {
    gap: 0;
    padding: 0 0 0 10px;
  }
  .glob button {
    padding-inline: 8px;
  }
  .entry {
    flex: 1 0 240px;
  }
</style>
