<script lang="ts">
  import { getClient } from '../api/context'
  import { bytes, MB, moment } from '../lib/format'
  import { Loaded } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import { readStart, type Entry } from './calls'
  import Choice from './Choice.svelte'
  import { dataAddress, decode, encodings, guessEncoding, pictureType, type Encoding } from './content'
  import Lines from './Lines.svelte'
  import { fileSize } from './size'

  interface Props {
    sandbox: string
    path: string
    entry: Entry
    busy: boolean
    download: () => void
  }
  let { sandbox, path, entry, busy, download }: Props = $props()

  const client = getClient()
  const mostText = MB / 2
  const mostPicture = 20 * MB
  const choices = Object.entries(encodings) as [Encoding, string][]
  const file = new Loaded<{ start: Uint8Array; whole: boolean; guess?: Encoding; picture?: string }>()
  let picked = $state<Encoding>()
  let asText = $state(false)
  let undrawable = $state<string>()

  const type = $derived(pictureType(entry.name))
  const picture = $derived(file.value?.picture === undrawable ? undefined : file.value?.picture)
  const encoding = $derived(picked ?? file.value?.guess)

  async function read(drawAs?: string) {
    const content = await readStart(client, sandbox, path, drawAs ? mostPicture : mostText + 1)
    const [start, whole] = [content.subarray(0, mostText), content.length <= mostText]
    return {
      start,
      whole,
      guess: guessEncoding(start, whole),
      picture: drawAs && (await dataAddress(content, drawAs)),
    }
  }

  $effect(() => {
    const drawAs = entry.size <= mostPicture ? type : undefined
    void file.load(() => read(drawAs))
  })
</script>

<article class="card" aria-label="File">
  <div class="row wrap head">
    <div class="grow name">
      <h2><Visible text={entry.name} /></h2>
      <p class="small dim">
        {fileSize(entry.size)} · {moment(entry.modified)}
        {#if entry.link}· a symlink to <Visible text={entry.link} />{/if}
      </p>
    </div>
    {#if picture && encoding}
      <button type="button" class="quiet" onclick={() => (asText = !asText)}>
        {asText ? 'Show picture' : 'Show text'}
      </button>
    {/if}
    {#if encoding && (asText || !picture)}
      <Choice label="Encoding" value={encoding} options={choices} choose={(value) => (picked = value)} />
    {/if}
    <button type="button" disabled={busy} onclick={download}>Download</button>
  </div>
  {#if file.problem}
    <div class="inset"><ProblemNote problem={file.problem} /></div>
  {:else if picture && !asText}
    <div class="picture">
      <img src={picture} alt={entry.name} draggable="false" onerror={() => (undrawable = picture)} />
    </div>
  {:else if file.value && !file.value.start.length}
    <p class="empty dim">This file is empty.</p>
  {:else if file.value && encoding}
    {#if !file.value.whole}
      <p class="warn inset">This is only its first {bytes(mostText)}. Download it to see the rest.</p>
    {/if}
    <Lines text={decode(file.value.start, encoding, file.value.whole)} />
  {:else if file.value}
    <p class="empty dim">
      {#if type && entry.size > mostPicture}This picture is over {bytes(mostPicture)}, too large to show here.
      {:else if type}This picture cannot be drawn here.
      {:else}This is a binary file.{/if}
      Download it to open it in another program.
    </p>
  {/if}
</article>

<style>
  article {
    display: flex;
    flex-direction: column;
    padding: 0;
    overflow: hidden;
  }
  .head,
  .inset {
    padding: 8px 12px;
  }
  .head {
    border-bottom: 1px solid var(--line);
  }
  .name {
    flex-basis: 130px;
    overflow-wrap: anywhere;
  }
  .picture {
    flex: 1;
    min-height: 0;
    padding: 12px;
    /* Mid-grey squares, on which both dark and light drawings show. */
    background: repeating-conic-gradient(#a9a9a9 0 25%, #bdbdbd 0 50%) 0 0 / 16px 16px;
  }
  img {
    width: 100%;
    height: 100%;
    object-fit: scale-down;
  }
</style>
