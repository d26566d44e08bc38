<!-- @component What the person must know when a sandbox has reached a cap. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'
  import { bytes, bytesOf, count } from '../lib/format'
  import { sandboxHref } from '../lib/route'
  import { sandboxSettingsHref } from '../settings/address'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import { raisedCap } from './caps'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  const raising = new Task()
  const { name, limits, usage } = $derived(sandbox)
  const used = $derived(sandbox.diskUsed ?? 0)
  const raised = $derived(raisedCap(used, limits.disk.value))
  const kills = $derived(usage?.memoryKills ?? 0)
  const crowded = $derived(limits.pids.held === 'enforced' && (usage?.pids ?? 0) >= limits.pids.value)
  // Several caps often fail for one and the same reason.
  const loose = $derived(
    new Set(
      [limits.cpus, limits.memory, limits.disk]
        .filter((cap) => usage && cap.value && cap.held === 'no')
        .map((cap) => cap.reason),
    ),
  )

  const seenKey = $derived(`memory kills of ${sandbox.location}/${name}`)
  let seen = $derived(Number(sessionStorage.getItem(seenKey)))

  function markSeen() {
    sessionStorage.setItem(seenKey, String(kills))
    seen = kills
  }

  // The count starts anew with the sandbox.
  $effect(() => {
    if (usage && kills < seen) markSeen()
  })
</script>

{#each loose as reason (reason)}<p class="small dim"><Prose text={reason} /></p>{/each}
{#if sandbox.state === 'paused' && sandbox.pausedBy !== 'unprotected'}
  <div class="note warn row wrap" role="alert">
    <p class="grow">
      {#if sandbox.pausedBy === 'full'}
        <b>Paused: the computer’s disk is nearly full.</b> It goes on once there is room.
      {:else}
        <b>Paused at its disk cap.</b> It takes {bytesOf(used, limits.disk.value)}, and goes on once that
        fits.
      {/if}
    </p>
    <a class="button" href={sandboxHref(name, 'terminal')}>Free space</a>
    {#if sandbox.pausedBy === 'cap'}
      <button
        disabled={raising.busy || !service.online}
        onclick={() => raising.run(() => client.changeSandbox(name, { disk: raised }))}
      >
        Raise the cap to {bytes(raised)}
      </button>
    {/if}
  </div>
  <ProblemNote problem={raising.problem} />
{/if}
{#if kills > seen}
  <div class="note warn row wrap" role="alert">
    <p class="grow">
      <b>Out of memory.</b>
      {count(kills - seen, 'program was', 'programs were')} killed at the memory cap. The sandbox runs on.
    </p>
    <a class="button" href={sandboxSettingsHref(name, 'Resources')}>Change caps</a>
    <button onclick={markSeen}>Dismiss</button>
  </div>
{/if}
{#if crowded}
  <div class="note warn row wrap" role="alert">
    <p class="grow">
      <b>At its cap of {limits.pids.value} processes.</b> No program can start. Stop ends them all.
    </p>
    <a class="button" href={sandboxSettingsHref(name, 'Resources')}>Change caps</a>
  </div>
{/if}
