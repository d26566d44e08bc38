<script lang="ts">
  import { call } from '../api/client'
  import { getClient } from '../api/context'
  import type { Schemas } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import Dot from '../ui/Dot.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import { openOutside } from './outside'

  let { sandbox, port }: { sandbox: string; port: Schemas['Port'] } = $props()

  const client = getClient()
  const working = new Task()
  const verb = $derived(port.url ? 'Stop forwarding' : 'Forward')

  function toggle() {
    const request = { params: { path: { name: sandbox, port: port.port } }, body: { forward: !port.url } }
    void working.run(() => call(client.http().PATCH('/v1/local/sandboxes/{name}/ports/{port}', request)))
  }
</script>

<li class="col tight">
  <div class="row">
    <Dot tone={port.url ? 'good' : 'off'} />
    <b class="number">{port.port}</b>
    <span class="grow clip"><Visible text={port.program || 'Unknown program'} /></span>
    {#if port.url}
      <code>{port.url}</code>
      <button
        class="primary"
        aria-label="Open {port.port} in browser"
        onclick={() => working.run(() => openOutside(() => port.url))}
      >
        Open
      </button>
    {:else}
      <span class="dim">Not forwarded</span>
    {/if}
    <button class="toggle" aria-label="{verb} {port.port}" onclick={toggle}>{verb}</button>
  </div>
  {#if port.reason}<p class="dim">{port.reason}</p>{/if}
  <ProblemNote problem={working.problem} />
</li>

<style>
  li {
    padding: 10px 14px;
  }
  li:not(:first-child) {
    border-top: 1px solid var(--line);
  }
  p {
    padding-left: 18px;
  }
  .number {
    min-width: 44px;
  }
  .toggle {
    min-width: 126px;
  }
</style>
