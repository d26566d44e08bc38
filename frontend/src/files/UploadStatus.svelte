<script lang="ts">
  import { bytesOf, count } from '../lib/format'
  import Bar from '../ui/Bar.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import LeftOut from './LeftOut.svelte'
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
{:else}
  {#if uploads.taken.length}
    <LeftOut
      title="{count(uploads.taken.length, 'file exists', 'files exist')} already."
      entries={uploads.taken}
    >
      <button type="button" onclick={() => uploads.skip()}>Skip</button>
      <button type="button" class="danger" onclick={() => uploads.replace()}>Replace</button>
    </LeftOut>
  {/if}
  {#if uploads.failed.length}
    <LeftOut
      title="{count(uploads.failed.length, 'entry was', 'entries were')} not uploaded."
      entries={uploads.failed}
    >
      <button type="button" onclick={() => (uploads.failed = [])}>Dismiss</button>
      {#if uploads.failed.some(({ skipped }) => !skipped)}
        <button type="button" onclick={() => uploads.retry()}>Try again</button>
      {/if}
    </LeftOut>
  {/if}
  {#if uploads.done}<p class="dim" role="status">Uploaded {count(uploads.done, 'file')}.</p>{/if}
{/if}
