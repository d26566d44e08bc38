<script lang="ts">
  import { api } from '../api/client'
  import { bridge } from '../api/desktop'
  import { service } from '../api/service.svelte'
  import type { Folder } from '../api/types'
  import { tilde } from '../lib/format'
  import { Loaded, Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Segmented from '../ui/Segmented.svelte'

  let { folders = $bindable(), typed = $bindable() }: { folders: Folder[]; typed: string } = $props()

  const shareModes: { value: Folder['mode']; label: string }[] = [
    { value: 'rw', label: 'Live' },
    { value: 'ro', label: 'Read-only' },
  ]
  const completions = new Loaded<string[]>()
  const picking = new Task()

  function add(path = '') {
    if (path && !folders.some((folder) => folder.path === path)) folders = [...folders, { path, mode: 'rw' }]
  }

  /** Adds the path that stands in the field. */
  export function addTyped() {
    add(typed.trim().replace(/(?<=[^/])\/+$/, ''))
    typed = ''
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter') return
    event.preventDefault()
    addTyped()
  }
</script>

<div class="card col" role="group" aria-label="Folders">
  {#each folders as folder (folder.path)}
    {const shown = $derived(tilde(folder.path, service.userHome))}
    <div class="row">
      <code class="grow">{shown}</code>
      <Segmented label="Access to {shown}" options={shareModes} bind:value={folder.mode} />
      <button
        type="button"
        class="quiet"
        aria-label="Remove {shown}"
        onclick={() => (folders = folders.filter((other) => other !== folder))}
      >
        ×
      </button>
    </div>
  {/each}
  <div class="row">
    {#if bridge}
      <button type="button" onclick={() => picking.run(async () => add(await bridge?.PickFolder()))}>
        Add folder…
      </button>
    {:else}
      <input
        class="mono grow"
        aria-label="Folder path"
        placeholder="~/code/shop"
        list="completions"
        autocomplete="off"
        spellcheck="false"
        bind:value={typed}
        {onkeydown}
        oninput={({ currentTarget }) => completions.load(() => api.folders(currentTarget.value))}
      />
      <datalist id="completions">
        {#each completions.value ?? [] as path (path)}<option
            value={typed.startsWith('~') ? tilde(path, service.userHome) : path}
          ></option>{/each}
      </datalist>
      <button type="button" disabled={!typed.trim()} onclick={addTyped}>Add folder</button>
    {/if}
  </div>
  <ProblemNote problem={picking.problem} />
</div>
