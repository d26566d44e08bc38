<script lang="ts">
  import { bridge } from '../api/desktop'
  import { shownMachine } from '../api/shown.svelte'
  import type { SetUpImage } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'

  let { os, start }: { os: string; start: (request: SetUpImage) => void } = $props()

  let ref = $state('')
  let file = $state('')
  const picking = new Task()

  const submit = (request: () => SetUpImage) => (event: SubmitEvent) => {
    event.preventDefault()
    start(request())
  }
  const pick = () => picking.run(async () => (file = (await bridge?.PickFile()) || file))
</script>

<div class="col ways" role="group" aria-label="Other ways">
  <form class="col tight" onsubmit={submit(() => ({ source: 'registry', ref: ref.trim() }))}>
    <label for="other-image"><b>Another image</b></label>
    <p class="dim">
      From a registry that you can reach, or already on {shownMachine.title}. It needs Node 20 or later.
    </p>
    <div class="row">
      <input
        id="other-image"
        class="mono grow"
        placeholder="registry.example.com/node:24"
        spellcheck="false"
        bind:value={ref}
      />
      <button disabled={!ref.trim()}>Use this image</button>
    </div>
  </form>
  <form class="col tight" onsubmit={submit(() => ({ source: 'file', file: file.trim() }))}>
    <label for="image-file"><b>Image file</b></label>
    <p class="dim">A saved image or a root file system, as a tar archive on {shownMachine.title}.</p>
    <div class="row">
      <input
        id="image-file"
        class="mono grow"
        placeholder="~/Downloads/node.tar"
        spellcheck="false"
        bind:value={file}
      />
      {#if bridge && !shownMachine.remote}<button type="button" onclick={pick}>Choose file…</button>{/if}
      <button disabled={!file.trim()}>Import</button>
    </div>
    <ProblemNote problem={picking.problem} />
  </form>
  {#if os === 'linux'}
    <div class="row">
      <p class="grow dim">
        With no registry at all, Paddock can build the image here. That takes a few minutes.
      </p>
      <button onclick={() => start({ source: 'debian' })}>Build from Debian packages</button>
    </div>
  {/if}
</div>

<style>
  .ways {
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }
</style>
