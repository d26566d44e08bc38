<script lang="ts">
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'
  import OpenInEditor from '../editor/OpenInEditor.svelte'
  import { engineTitles } from '../engine/calls'
  import KernelTag from '../engine/KernelTag.svelte'
  import { tilde } from '../lib/format'
  import { statusOf } from '../lib/status'
  import { Task } from '../lib/task.svelte'
  import ToolchainProblems from '../project/ToolchainProblems.svelte'
  import { toolchainList } from '../project/toolchains'
  import MovedFolders from '../shares/MovedFolders.svelte'
  import KeptOut from '../shares/KeptOut.svelte'
  import StopEphemeral from '../storage/StopEphemeral.svelte'
  import { isTask } from '../tasks/calls'
  import TaskBar from '../tasks/TaskBar.svelte'
  import Dot from '../ui/Dot.svelte'
  import NotIsolated from '../ui/NotIsolated.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import CapAlerts from './CapAlerts.svelte'
  import Meters from './Meters.svelte'

  let { sandbox, agent }: { sandbox: Sandbox; agent: string } = $props()

  const client = getClient()
  const switching = new Task()
  let progress = $state('')
  const status = $derived(statusOf(sandbox))
  const folder = $derived(tilde(sandbox.folders[0]?.path ?? sandbox.workdir, service.userHome))
  const toolchains = $derived(toolchainList(sandbox.toolchains))
  const paused = $derived(sandbox.state === 'paused')
  const starting = $derived(sandbox.state === 'preparing')
  const away = $derived(service.remote && service.remote.state !== 'connected')
  const idle = $derived(!switching.busy && service.online)

  function turn(action: 'start' | 'stop') {
    progress = action === 'start' ? 'Starting…' : 'Stopping…'
    return switching.run(() => client[action](sandbox.name))
  }
</script>

<header class="col">
  <div class="top">
    <div class="row wrap name">
      <h1 class="clip" title={sandbox.name}>{sandbox.name}</h1>
      {#if sandbox.isolation === 'host'}<NotIsolated />{/if}
      {#if service.remote}<span class="tag">On {service.remote.name}</span>{/if}
      {#if sandbox.engine}<span class="tag" title="Its engine">{engineTitles[sandbox.engine]}</span>{/if}
      {#if sandbox.engine}<KernelTag kernel={sandbox.kernel} />{/if}
      {#if sandbox.ephemeral}<span class="tag warn">Ephemeral</span>{/if}
    </div>
    <div class="row facts dim">
      <Dot tone={status.tone} />
      <p class="clip" title={folder}>
        <span role="status" aria-label="State">{switching.busy ? progress : status.label}</span> · {agent} · {folder}
        {#if toolchains}· <span title="Its toolchains">{toolchains}</span>{/if}
      </p>
    </div>
    <div class="meters">
      {#if service.online}<Meters {sandbox} />{/if}
    </div>
    <div class="row controls">
      {#key sandbox.name}<OpenInEditor {sandbox} />{/key}
      {#if paused}
        <button disabled={!idle} onclick={() => turn('start')}>Resume</button>
      {:else if sandbox.state !== 'running' && sandbox.state !== 'preparing'}
        <button class="primary" disabled={!idle} onclick={() => turn('start')}>Start</button>
      {/if}
      {#if sandbox.state === 'running' || sandbox.state === 'unreachable' || paused}
        {#if sandbox.ephemeral}<StopEphemeral sandbox={sandbox.name} />
        {:else}<button disabled={!idle} onclick={() => turn('stop')}>Stop</button>{/if}
      {/if}
    </div>
  </div>
  {#if isTask(sandbox)}<TaskBar {sandbox} {agent} />{/if}
  {#key sandbox.name}<CapAlerts {sandbox} /><KeptOut {sandbox} /><ToolchainProblems {sandbox} />{/key}
  {#if sandbox.covers.problem}<p class="note warn" role="alert">
      <Prose text={sandbox.covers.problem} />
    </p>{/if}
  {#key sandbox.name}<MovedFolders {sandbox} />{/key}
  {#if sandbox.stopNote && !sandbox.moved?.length}<p class="note well" role="status">
      <Prose text={sandbox.stopNote} />
    </p>{/if}
  {#if sandbox.resumed}<p class="note well" role="status">{sandbox.resumed}</p>{/if}
  <ProblemNote problem={switching.problem} />
  <!-- Why a remote is away is said above the page. -->
  {#if sandbox.reason && !paused && !away && !switching.problem}
    <p class={['note', starting ? 'well' : 'bad']} role={starting ? 'status' : 'alert'}>
      <Prose text={sandbox.reason} />
    </p>
  {/if}
</header>

<style>
  header {
    gap: 6px;
    padding: 16px 20px 6px;
  }
  .top {
    display: grid;
    grid-template: 'name meters controls' 'facts meters controls' / minmax(0, 1fr) auto auto;
    align-items: center;
    column-gap: 16px;
  }
  @media (max-width: 1180px) {
    .top {
      grid-template: 'name name controls' 'facts meters meters' / minmax(0, 1fr) auto auto;
      margin: -8px 0 -6px;
    }
  }
  .meters {
    grid-area: meters;
    justify-self: end;
  }
  .controls {
    justify-self: end;
    grid-area: controls;
    gap: 16px;
  }
  .name {
    grid-area: name;
    row-gap: 0;
  }
  .facts {
    grid-area: facts;
    gap: 6px;
  }
</style>
