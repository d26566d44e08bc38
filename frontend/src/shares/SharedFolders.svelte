<script lang="ts">
  import { getClient } from '../api/context'
  import { shownMachine } from '../api/shown.svelte'
  import type { Folder, Sandbox, State } from '../api/types'
  import { Draft } from '../create/draft.svelte'
  import DraftFolder from '../create/DraftFolder.svelte'
  import DraftKeys from '../create/DraftKeys.svelte'
  import FolderPicker from '../create/FolderPicker.svelte'
  import { tilde } from '../lib/format'
  import { sandboxKey } from '../lib/storage'
  import { Removals } from '../lib/removals.svelte'
  import SendAgain from '../remotes/SendAgain.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Removed from '../ui/Removed.svelte'
  import Section from '../ui/Section.svelte'
  import Visible from '../ui/Visible.svelte'
  import { SharesChange } from './change.svelte'
  import ChangeQuestion from './ChangeQuestion.svelte'
  import HiddenFiles from './HiddenFiles.svelte'
  import KeptOut from './KeptOut.svelte'
  import MoveFolder from './MoveFolder.svelte'
  import PrivateFolders from './PrivateFolders.svelte'
  import SharedFolder from './SharedFolder.svelte'
  import Workdir from './Workdir.svelte'

  let { app, sandbox }: { app: State; sandbox: Sandbox } = $props()

  const client = getClient()
  const change = new SharesChange(client, () => sandbox.name)
  const draft = new Draft()
  draft.moveTo(client)
  const host = $derived(sandbox.isolation === 'host')
  $effect(() => {
    draft.host = host
  })
  const shown = (path: string) => tilde(path, app.service.userHome)
  let moving = $state.raw<Folder>()

  async function share() {
    if (
      await change.make({ share: draft.folders, show: host || !draft.show.length ? undefined : draft.show })
    )
      draft.clear()
  }

  const setMode = ({ path, sent }: Folder, mode: Folder['mode']) =>
    change.make({ share: [{ path, mode, onServer: (shownMachine.remote && !sent) || undefined }] })
  const unshare = ({ path }: Folder) => change.make({ unshare: [path] })
  const removals = new Removals<Folder>({
    key: () => `${sandboxKey(sandbox)} folders`,
    nameOf: ({ path }) => shown(path),
    holds: ({ path }) => sandbox.folders.some((folder) => folder.path === path),
    remove: unshare,
    restore: (folder) => setMode(folder, folder.mode),
    verbOf: () => 'Share it again',
  })
</script>

<Section title="Folders">
  <fieldset class="col" disabled={change.busy}>
    {#each sandbox.folders as folder (folder.path)}
      <SharedFolder
        {folder}
        {host}
        sent={!!folder.sent}
        shown={shown(folder.path)}
        setMode={(mode) => setMode(folder, mode)}
        move={() => (moving = folder)}
        remove={() => (folder.sent || folder.gitOf ? unshare(folder) : removals.remove(folder))}
      />
      {#if sandbox.covers.ignoreCase?.includes(folder.path) && !folder.gitOf}
        <p class="small dim about">
          Its disk ignores case, so only a copy can keep keys and hidden files out.
          {#if folder.mode !== 'copy'}If such a file appears in it, Paddock stops the sandbox.{/if}
        </p>
      {/if}
      {#if folder.gitOf}
        <p class="small dim about">
          The main repository of the worktree <Visible text={shown(folder.gitOf)} kind="output" />.
        </p>
      {/if}
    {/each}
    <Removed {removals} />
    {#if draft.folders.length}
      <div class="card col" role="group" aria-label="Folders to add">
        {#each draft.folders as folder (folder.path)}
          <DraftFolder {draft} {folder} {host} shareDeps={sandbox.shareDeps} />
        {/each}
        <DraftKeys {draft} {host} />
        <div class="row">
          <span class="grow"></span>
          <button type="button" class="primary" onclick={share}>Share with {sandbox.name}</button>
        </div>
      </div>
    {/if}
    <FolderPicker {draft} />
    <Workdir {sandbox} {change} {shown} />
  </fieldset>
  {#if sandbox.folders.some(({ sent }) => sent)}
    <SendAgain {sandbox}><p class="dim">Your own edits reach a copy when you send them.</p></SendAgain>
  {/if}
  {#if change.busy && !change.question}<p class="dim" role="status">Changing the sandbox…</p>{/if}
  <ProblemNote problem={change.problem} />
  <ChangeQuestion {change} sandbox={sandbox.name} />
  {#if moving}<MoveFolder {sandbox} folder={moving} closed={() => (moving = undefined)} />{/if}
</Section>
{#if !host}
  <Section title="Keys in its folders">
    <KeptOut {sandbox} whole />
    <p class="dim">
      Files such as <code>.env</code> and private keys stay outside, unless git tracks them. The agent gets a stand-in
      with the same settings, and a placeholder for each secret.
    </p>
  </Section>
  <HiddenFiles {sandbox} />
  <PrivateFolders {sandbox} />
{/if}

<style>
  .about {
    margin-top: -10px;
  }
</style>
