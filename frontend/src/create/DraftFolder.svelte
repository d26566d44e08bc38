<!-- @component A folder that is about to be shared, with what that brings with it. -->
<script lang="ts">
  import { service } from '../api/service.svelte'
  import type { Folder } from '../api/types'
  import { tilde } from '../lib/format'
  import SharedFolder from '../shares/SharedFolder.svelte'
  import { firstFew, within } from '../shares/words'
  import Visible from '../ui/Visible.svelte'
  import type { Draft } from './draft.svelte'

  interface Props {
    draft: Draft
    folder: Folder
    host: boolean
    shareDeps: boolean
  }
  let { draft, folder, host, shareDeps }: Props = $props()

  const facts = $derived(draft.facts.get(folder.path))
  const short = (path: string) =>
    tilde(path, (folder.onServer && service.remote?.service.userHome) || service.userHome)
  const inPlace = $derived(folder.mode !== 'copy' && (!service.remote || folder.onServer))
  const own = $derived(facts?.private.map((path) => within(facts.path, path)) ?? [])
</script>

{#snippet code(text: string)}<code><Visible {text} kind="output" /></code>{/snippet}

<div class="col tight">
  <SharedFolder
    {folder}
    {host}
    sent={!!service.remote && !folder.onServer}
    shown={short(folder.path)}
    setMode={(mode) => draft.setMode(folder.path, mode)}
    remove={() => draft.remove(folder.path)}
  />
  {#if facts?.refusal}
    <p class="danger" role="status"><Visible text={facts.refusal.message} kind="output" /></p>
  {:else if facts}
    {#if short(facts.path) !== short(folder.path)}
      <p class="dim">Shared by its real path, {@render code(short(facts.path))}.</p>
    {/if}
    {#if draft.needsCopy(folder.path) && (!service.remote || folder.onServer)}
      {#if inPlace}
        <p class="note warn" role="status">
          Its disk ignores case, so only a copy can keep files out: here the agent could read <code>
            .env
          </code>
          as
          <code>.ENV</code>. Choose Copy, or let its keys in and hide nothing.
        </p>
      {:else}
        <p class="dim" role="status">
          A copy, since its disk ignores case: in a live folder the agent could read <code>.env</code> as
          <code>.ENV</code>. It can be live if you let its keys in and hide nothing.
        </p>
      {/if}
    {/if}
    {#if facts.mainGit && inPlace}
      <p class="dim">
        A git worktree: {@render code(short(facts.mainGit))} is shared too, with all its branches and history.
      </p>
    {/if}
    {#if own.length && !host && !shareDeps && inPlace}
      <p class="dim">Private to the sandbox, and empty at first: {@render code(firstFew(own, 3))}</p>
    {/if}
  {/if}
</div>
