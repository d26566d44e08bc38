<!-- @component The form's fields for what the sandbox sees. -->
<script lang="ts">
  import { shownMachine } from '../api/shown.svelte'
  import Field from '../ui/Field.svelte'
  import type { Draft } from './draft.svelte'
  import DraftFolder from './DraftFolder.svelte'
  import DraftKeys from './DraftKeys.svelte'
  import FolderPicker from './FolderPicker.svelte'

  let { draft, host, shareDeps }: { draft: Draft; host: boolean; shareDeps: boolean } = $props()

  const folders = $derived(draft.folders)
  $effect(() => {
    draft.host = host
  })
</script>

<Field label="Folders">
  <div class="card col" role="group" aria-label="Folders">
    {#each folders as folder (folder.path)}<DraftFolder {draft} {folder} {host} {shareDeps} />{/each}
    <DraftKeys {draft} {host} />
    <FolderPicker {draft} takesDrops={!shownMachine.remote} />
  </div>
  <p class="dim">
    {#if !folders.length}With no folder, the sandbox gets a private workspace.
    {:else if host}The file tools keep to these folders. Commands are not held to them.
    {:else if shownMachine.remote}
      {#if folders.some(({ onServer }) => !onServer)}Your folders travel to {shownMachine.remote} as copies, without
        dependency folders and what you hide. The agent’s changes wait there until you apply them.{/if}
      {#if folders.some(({ onServer, mode }) => onServer && mode === 'rw')}The agent changes a live folder on
        {shownMachine.remote} in place.{/if}
    {:else}The agent changes a live folder in place, and a copy’s changes wait until you apply them.
      Everything else stays invisible.{/if}
  </p>
</Field>
