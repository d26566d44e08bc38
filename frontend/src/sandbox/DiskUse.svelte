<!-- @component What takes a sandbox's disk, and ways to free it that work while it is paused. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'
  import { bytes } from '../lib/format'
  import { Loaded } from '../lib/task.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import Visible from '../ui/Visible.svelte'
  import { diskApi, type DiskItem, type DiskReport } from './calls'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  const kindLabels: Record<DiskItem['kind'], string> = {
    root: 'Its own files',
    home: 'Its home folder',
    copy: 'A copy: delete it inside',
    shared: 'A shared folder: delete it on the computer',
    deleted: 'Deleted but still open: stopping frees it',
    carried: 'Kept from before its container was made anew: another image frees it',
  }
  const report = new Loaded<DiskReport>()
  const name = $derived(sandbox.name)
  const measure = () => report.load(() => diskApi(client).measure(name))

  $effect(() => {
    if (service.online) void untrack(measure)
  })

  async function remove(path: string) {
    report.value = await diskApi(client).free(name, [path])
  }

  async function restart() {
    const restarted = name // this is gone from the page once it has stopped
    await client.stop(restarted)
    await client.start(restarted)
  }
</script>

<Section title="Disk use">
  {#snippet actions()}
    <button disabled={report.loading || !service.online} onclick={measure}>Measure again</button>
  {/snippet}
  {#if report.problem}
    <ProblemNote problem={report.problem} retry={measure} />
  {:else if report.value}
    <p class="dim">It takes {bytes(report.value.used)}. The disk has {bytes(report.value.free)} free.</p>
    <ul class="col" aria-label="Largest">
      {#each report.value.largest as { kind, path, bytes: size, deletable } (`${kind} ${path} ${size}`)}
        <li class="row">
          <span class="size">{bytes(size)}</span>
          <div class="grow">
            {#if path}<code><Visible text={path} /></code>{/if}
            <p class={{ dim: path, small: path }}>{kindLabels[kind]}</p>
          </div>
          {#if deletable && path}
            <Confirm opener="Delete…" title="Delete {bytes(size)}?" verb="Delete" action={() => remove(path)}>
              <p>
                The files that {name} has written in <code><Visible text={path} /></code> are gone for good.
              </p>
            </Confirm>
          {/if}
        </li>
      {:else}
        <li>Nothing in it is large.</li>
      {/each}
    </ul>
  {:else}
    <p class="dim" role="status">Measuring…</p>
  {/if}
  {#if sandbox.state === 'paused'}
    <div class="row">
      <p class="dim grow">To tidy up inside, let it run. It is paused again if it takes much more.</p>
      {#if !sandbox.ephemeral}
        <Confirm opener="Restart it…" title="Restart {name}?" verb="Restart" action={restart}>
          <p>Its programs end, the one that was writing included. Its files stay.</p>
        </Confirm>
      {/if}
    </div>
  {/if}
</Section>

<style>
  .size {
    flex: none;
    width: 64px;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
  code {
    overflow-wrap: anywhere;
  }
</style>
