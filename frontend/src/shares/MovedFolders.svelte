<!-- @component Says which shared folders have left their paths, and offers to follow them. -->
<script lang="ts">
  import { service } from '../api/service.svelte'
  import type { Folder, Sandbox } from '../api/types'
  import { tilde } from '../lib/format'
  import Visible from '../ui/Visible.svelte'
  import MoveFolder from './MoveFolder.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()

  let asked = $state.raw<Folder>()
</script>

{#snippet name(path: string)}<code>
    <Visible text={tilde(path, service.userHome)} kind="output" />
  </code>{/snippet}

{#each sandbox.moved ?? [] as { path, to } (path)}
  <div class="note warn row" role="alert">
    <p class="grow">
      {#if to}The folder {@render name(path)} has moved to {@render name(to)}.
      {:else}The folder {@render name(path)} was moved, deleted or replaced.{/if}
      Give its new path, or press Start to use the folder at the old path, if there is one.
    </p>
    <button type="button" onclick={() => (asked = sandbox.folders.find((folder) => folder.path === path))}>
      Give new path…
    </button>
  </div>
{/each}
{#if asked}<MoveFolder {sandbox} folder={asked} closed={() => (asked = undefined)} />{/if}
