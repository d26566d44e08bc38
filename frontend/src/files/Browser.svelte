<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw'
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { bridge } from '../api/desktop'
  import { toProblem } from '../api/problem'
  import type { Sandbox, Schemas } from '../api/types'
  import { count } from '../lib/format'
  import { Loaded, Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import { list, omittedFrom, save, type Entry, type Listing } from './calls'
  import {
    dropped,
    fromWindow,
    holdsFiles,
    onWindowDrop,
    picked,
    windowTakesDrops,
    type Outgoing,
  } from './dropped'
  import EntryList from './EntryList.svelte'
  import LeftOut from './LeftOut.svelte'
  import Location from './Location.svelte'
  import { memoryOf } from './memory'
  import { join } from './paths'
  import UploadStatus from './UploadStatus.svelte'
  import Viewer from './Viewer.svelte'

  let { sandbox, userHome }: { sandbox: Sandbox; userHome: string } = $props()

  const client = getClient()
  const name = untrack(() => sandbox.name)
  const memory = untrack(() => memoryOf(sandbox))
  const { uploads } = memory
  const folder = new Loaded<Listing>()
  const saving = new Task()
  let chosenPath = $state('')
  let saved = $state('')
  let hovering = $state(false)
  let omitted = $state.raw<Schemas['OmittedFile'][]>([])
  let picker = $state<HTMLInputElement>()
  let folderPicker = $state<HTMLInputElement>()

  const listing = $derived(folder.value)
  const chosen = $derived(
    listing?.entries.find((entry) => entry.kind === 'file' && join(listing.path, entry.name) === chosenPath),
  )

  async function go(path: string) {
    await folder.load(() => list(client, name, path))
    memory.path = folder.value?.path ?? ''
    if (folder.problem && !folder.value && path) await go('') // the folder of last time is gone
  }

  $effect(() => {
    void uploads.revision
    untrack(() => void go(memory.path))
  })

  function open(entry: Entry) {
    const path = join(listing?.path ?? '', entry.name)
    if (entry.kind === 'folder') void go(path)
    else chosenPath = path
  }

  function download(path: string, size?: number) {
    saved = ''
    omitted = []
    void saving.run(async () => {
      const lacking = size === undefined ? await omittedFrom(client, name, path) : []
      saved = await save(client, name, path, size)
      if (saved || !bridge) omitted = lacking // else the window's dialog was cancelled
    })
  }

  function pick({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    take(Promise.resolve([...(input.files ?? [])]).then(picked))
    input.value = ''
  }

  function chooseFolder() {
    if (bridge) take(bridge.PickUpload().then(fromWindow))
    else folderPicker?.click()
  }

  function hover(event: DragEvent) {
    hovering = Boolean(listing?.writable) && holdsFiles(event)
    if (hovering) event.preventDefault()
  }

  function drop(event: DragEvent) {
    if (!holdsFiles(event)) return
    event.preventDefault()
    hovering = false
    if (event.dataTransfer && !windowTakesDrops) take(dropped(event.dataTransfer))
  }

  function take(outgoing: Promise<Outgoing[]>) {
    const path = listing?.writable && listing.path
    outgoing.then(
      (found) => path && uploads.add(path, found),
      (thrown) => (uploads.problem = toProblem(thrown)),
    )
  }
</script>

<section
  class="col"
  aria-label="Files"
  ondragenter={hover}
  ondragover={hover}
  ondragleave={() => (hovering = false)}
  ondrop={drop}
  {@attach (section) => onWindowDrop(section, take)}
>
  {#if listing}
    <div class="row wrap">
      <Location {listing} {userHome} container={sandbox.isolation === 'container'} {go} />
      <button
        type="button"
        class="quiet row refresh"
        aria-label="Refresh"
        title="Refresh"
        onclick={() => go(listing.path)}
      >
        <RefreshCw size={15} />
      </button>
      <button
        type="button"
        title="As a ZIP archive, without symlinks and .git"
        disabled={saving.busy}
        onclick={() => download(listing.path)}
      >
        Download folder
      </button>
      {#if listing.writable}
        <button type="button" onclick={() => picker?.click()}>Upload…</button>
        <input type="file" multiple hidden bind:this={picker} onchange={pick} />
        <button type="button" onclick={chooseFolder}>Upload folder…</button>
        <input type="file" webkitdirectory hidden bind:this={folderPicker} onchange={pick} />
      {:else}
        <span class="tag warn">read-only</span>
      {/if}
    </div>
  {/if}
  <ProblemNote problem={folder.problem} retry={listing ? undefined : () => go('')} />
  <ProblemNote problem={saving.problem} />
  <UploadStatus {uploads} />
  {#if saving.busy || saved}
    <p class="dim" role="status">
      {#if saved}Saved as <Visible text={saved} />{:else}Downloading…{/if}
    </p>
  {/if}
  {#if omitted.length}
    <LeftOut title="The archive leaves out {count(omitted.length, 'entry', 'entries')}." entries={omitted}>
      <button type="button" onclick={() => (omitted = [])}>Dismiss</button>
    </LeftOut>
  {/if}
  {#if listing}
    <div class="panes">
      {#key listing.path}<EntryList {listing} {chosen} {open} {go} />{/key}
      {#if chosen}
        {#key chosenPath}
          <Viewer
            sandbox={name}
            path={chosenPath}
            entry={chosen}
            busy={saving.busy}
            download={() => download(chosenPath, chosen.size)}
          />
        {/key}
      {:else}
        <div class="card empty dim">
          <p>
            Choose a file to view it.{listing.writable ? ' Drop files or folders here to upload them.' : ''}
          </p>
        </div>
      {/if}
      {#if hovering}<div class="target empty">
          <p>Drop to upload to <Visible text={listing.path} /></p>
        </div>{/if}
    </div>
  {/if}
</section>

<style>
  section {
    flex: 1;
    gap: 10px;
    min-height: 0;
    padding: 12px 16px;
  }
  .refresh {
    padding: 6px;
  }
  .panes {
    position: relative;
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(210px, 30%) minmax(0, 1fr);
    gap: 10px;
    min-height: 0;
  }
  .target {
    position: absolute;
    inset: 0;
    border: 2px dashed var(--accent);
    border-radius: 10px;
    background: var(--soft);
    overflow-wrap: anywhere;
    pointer-events: none;
  }
</style>
