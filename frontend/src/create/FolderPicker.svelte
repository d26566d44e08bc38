<script lang="ts">
  import { bridge } from '../api/desktop'
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import { tilde } from '../lib/format'
  import { Loaded, Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import type { Draft } from './draft.svelte'

  let { draft, takesDrops = false }: { draft: Draft; takesDrops?: boolean } = $props()

  const completions = new Loaded<string[]>()
  const picking = new Task()
  const home = $derived((draft.onServer && service.remote?.service.userHome) || service.userHome)

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter') return
    event.preventDefault()
    void draft.addTyped()
  }
</script>

<div class="row">
  {#if bridge && !draft.onServer}
    <button type="button" onclick={() => picking.run(async () => draft.add(await bridge?.PickFolder()))}>
      Add folder…
    </button>
    {#if takesDrops}<span class="dim">or drop one here</span>{/if}
  {:else}
    <input
      class="mono grow"
      aria-label="Folder path"
      placeholder="~/code/shop"
      list="completions"
      autocomplete="off"
      spellcheck="false"
      bind:value={draft.typed.folder}
      {onkeydown}
      oninput={({ currentTarget }) =>
        completions.load(() => draft.clientFor(draft.onServer).folders(currentTarget.value))}
    />
    <datalist id="completions">
      {#each completions.value ?? [] as path (path)}<option
          value={draft.typed.folder.startsWith('~') ? tilde(path, home) : path}
        ></option>{/each}
    </datalist>
    <button type="button" disabled={!draft.typed.folder.trim()} onclick={() => draft.addTyped()}>
      Add folder
    </button>
  {/if}
</div>
{#if service.remote?.allows.folders}
  <label class="row tight dim">
    <input type="checkbox" bind:checked={draft.onServer} />The folder is on {shownMachine.title} already
  </label>
{/if}
<ProblemNote problem={picking.problem} />
