<script lang="ts">
  import { getClient } from '../api/context'
  import type { Job } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import TransferBar from '../remotes/TransferBar.svelte'
  import Bar from '../ui/Bar.svelte'
  import Dot from '../ui/Dot.svelte'
  import Log from '../ui/Log.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { describeDownload, describeLayer } from './progress'

  let { job }: { job: Job } = $props()

  const client = getClient()
  const marks = {
    waiting: { tone: 'off', label: 'Waiting' },
    running: { tone: 'warn', label: 'Running' },
    done: { tone: 'good', label: 'Done' },
    failed: { tone: 'bad', label: 'Failed' },
    cancelled: { tone: 'off', label: 'Cancelled' },
  } as const
  const cancel = new Task()
  const running = $derived(job.state === 'running')
  const download = $derived(job.download)
  const downloading = $derived(
    running && !(download?.layers.length && download.layers.every((layer) => layer.complete)),
  )
  // The steps to come would push a download's progress, or a failure, away from its own step.
  const steps = $derived(
    job.steps.filter(({ state }) => state !== 'waiting' || (running && !(download && downloading))),
  )
</script>

<div class="row top">
  <ol class="col tight grow" aria-label="Steps">
    {#each steps as step, index (index)}
      <li class={['row', { dim: step.state === 'waiting' }]}><Dot {...marks[step.state]} />{step.title}</li>
    {/each}
  </ol>
  {#if running}
    <button type="button" disabled={cancel.busy} onclick={() => cancel.run(() => client.cancelJob(job.id))}>
      Cancel
    </button>
  {/if}
</div>
{#if job.transfer && running}<TransferBar transfer={job.transfer} />{/if}
{#if download && downloading}
  {#if download.silent}
    <p class="note warn" role="alert">
      The registry does not answer for <code>{download.ref}</code>. Paddock is still trying.
    </p>
  {:else}
    {const text = $derived(describeDownload(download))}
    <div class="col tight dim">
      {text}
      <Bar label="Download" value={download.bytes} max={download.total} {text} />
    </div>
    <div class="col tight">
      {#each download.layers as layer (layer.id)}
        {const id = $derived(layer.id.replace('sha256:', '').slice(0, 6))}
        <div class="layer dim">
          <code>{id}</code>
          <Bar
            label="Layer {id}"
            value={layer.complete ? 1 : layer.bytes}
            max={layer.complete ? 1 : layer.total}
            text={describeLayer(layer)}
          />
          <span class="small">{describeLayer(layer)}</span>
        </div>
      {/each}
    </div>
  {/if}
{/if}
{#if job.state === 'cancelled'}
  <p class="dim" role="status">Cancelled.</p>
{:else}
  <ProblemNote problem={job.error ?? cancel.problem} />
{/if}
{#if job.log}<Log label="Log" text={job.log} />{/if}

<style>
  .top {
    align-items: start;
  }
  .layer {
    display: grid;
    grid-template-columns: 48px 1fr 104px;
    align-items: center;
    gap: 10px;
  }
</style>
