<script lang="ts">
  import { bytesOf, count } from '../lib/format'
  import Bar from '../ui/Bar.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import type { Uploads } from './uploads.svelte'

  let { uploads }: { uploads: Uploads } = $props()

  const amount = $derived(bytesOf(uploads.sent, uploads.total))
</script>

<ProblemNote problem={uploads.problem} />
{#if uploads.current !== undefined}
  <div class="row well">
    <div class="grow col tight">
      <span class="clip">
        Uploading <Visible text={uploads.current.split('/').at(-1) ?? ''} /> · {amount}
      </span>
      <Bar label="Upload" value={uploads.sent} max={uploads.total} text={amount} />
    </div>
    <button type="button" onclick={() => uploads.cancel()}>Cancel</button>
  </div>
{:else if uploads.taken.length}
  <div class="note warn row" role="alert">
    <div class="grow">
      <b>{count(uploads.taken.length, 'file exists', 'files exist')} already.</b>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
      <ul class="mono" tabindex="0">
        {#each uploads.taken as { path }, index (index)}<li><Visible text={path} /></li>{/each}
      </ul>
    </div>
    <button type="button" onclick={() => uploads.skip()}>Skip</button>
    <button type="button" class="danger" onclick={() => uploads.replace()}>Replace</button>
  </div>
{:else if uploads.done}
  <p class="dim" role="status">Uploaded {count(uploads.done, 'file')}.</p>
{/if}

<style>
  ul {
    max-height: 80px;
    overflow-y: auto;
  }
</style>
