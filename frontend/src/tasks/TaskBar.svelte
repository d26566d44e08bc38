<!-- @component A task's part of the header: where its branch stands, and how its work gets home. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import GitBranch from '@lucide/svelte/icons/git-branch'
  import { untrack } from 'svelte'
  import { clientOf } from '../api/client'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import { count } from '../lib/format'
  import { projectHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import { Task } from '../lib/task.svelte'
  import { openOutside } from '../ports/outside'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import BranchField from './BranchField.svelte'
  import { tasksApi, type Landed, type TaskSandbox } from './calls'
  import LandDialog, { ways, type Way } from './LandDialog.svelte'
  import { nameOf, projectOf } from './projects'
  import { removeTask } from './remove'
  import { atWork, deliveryOf, standing } from './state'
  import StateIcon from './StateIcon.svelte'

  let { sandbox, agent }: { sandbox: TaskSandbox; agent: string } = $props()

  const tasks = tasksApi(getClient())
  const acting = new Task()
  let opener = $state<HTMLElement>()
  let shown = $state<Way | 'menu' | 'source'>()
  let source = $state('')
  let news = $state('')

  const { name, task } = $derived(sandbox)
  const project = $derived(projectOf(sandbox))
  const home = $derived(projectHref(project.folder, project.holder))
  const working = $derived(atWork(sandbox))
  const delivery = $derived(working ? undefined : deliveryOf(sandbox))
  // The figures are against the base as the task last got it, which is from before the landing.
  const facts = $derived(delivery?.phase === 'landed' ? task.branch : `${task.branch} · ${standing(sandbox)}`)
  const pullRequest = $derived(task.pushed?.pullRequest)
  const live = $derived(sandbox.state === 'running' && service.online)
  const idle = $derived(!acting.busy && service.online && sandbox.state !== 'preparing')

  function act(work: () => Promise<unknown>) {
    shown = undefined
    news = ''
    return acting.run(work)
  }

  async function update(from: string) {
    const { base, merged, conflicts } = await tasks.update(name, from)
    if (!conflicts?.length)
      news = merged ? `Merged ${count(merged, 'commit')} from ${base}.` : `It has all of ${base} already.`
  }

  async function updateFromBase() {
    const { branches } = await tasksApi(clientOf(project.holder)).branches(project.folder)
    if (branches.includes(task.base)) await update(task.base)
    else shown = 'source'
  }

  async function undo() {
    news = `The landing on ${(await tasks.undoLanding(name)).into} is undone. The task keeps its work.`
  }

  async function remove() {
    const [here, next] = [location.hash, home]
    await removeTask(sandbox)
    if (location.hash === here) router.replace(next)
  }

  function landed(result?: Landed) {
    shown = acting.problem = undefined
    if (!result) return
    news = [
      result.nothing && `${result.into} had all of this work already.`,
      result.oldTip && `The agent rewrote its history. The branch’s last tip is kept as ${result.oldTip}.`,
      result.left && `Still only in the sandbox: ${result.left}.`,
    ]
      .filter(Boolean)
      .join(' ')
  }

  // The base moves with no word to Paddock. The figures come with the state, and the last ones will do.
  const measure = () => live && tasks.measure(name).catch(() => undefined)
  $effect(() => {
    if (live) void untrack(measure)
  })
</script>

<svelte:window onfocus={measure} />

<div class="row" role="group" aria-label="Task">
  <p class="row grow dim branch">
    <a href={home}>{nameOf(project)}</a>
    <GitBranch size={14} aria-hidden="true" />
    <span class="clip" title={facts}>{facts}</span>
  </p>
  <button
    class="clip update"
    disabled={!idle || working || !!task.conflicts?.length}
    title={working ? 'A merge would change files under the agent. Wait until it has finished.' : undefined}
    onclick={() => act(updateFromBase)}
  >
    Update from {task.base || 'a branch'}
  </button>
  <button
    class="primary row tight"
    aria-haspopup="dialog"
    disabled={!idle}
    bind:this={opener}
    onclick={() => (shown = 'menu')}
  >
    Land <ChevronDown size={14} aria-hidden="true" />
  </button>
</div>
{#if task.conflicts?.length}
  <div class="note warn row" role="status">
    <p class="grow clip" title={task.conflicts.join('\n')}>
      The merge has conflicts in <Visible text={task.conflicts.join(', ')} />.
    </p>
    {#if working}{agent} is at work.
    {:else}
      <button disabled={!idle} onclick={() => act(() => tasks.resolve(name))}>Ask {agent} to resolve</button>
    {/if}
  </div>
{:else if delivery}
  <div class="note well row" role="status">
    <StateIcon phase={delivery.phase} tone="good" />
    <p class="grow">{delivery.label} <span class="dim">· {delivery.detail}</span></p>
    {#if pullRequest}
      <button title={pullRequest} onclick={() => act(() => openOutside(() => pullRequest))}>
        View the pull request
      </button>
    {/if}
    <button disabled={!idle} onclick={() => act(remove)}>Remove the task</button>
  </div>
{/if}
{#if news}<p class="note well" role="status"><Visible text={news} /></p>{/if}
<ProblemNote problem={acting.problem} />

{#if shown === 'menu'}
  <Dialog title="Land" below={opener} width={240} close={() => (shown = undefined)}>
    <div class="col menu">
      {#each Object.keys(ways) as Way[] as way (way)}
        <button class="quiet" onclick={() => (shown = way)}>{ways[way].title}…</button>
      {/each}
      {#if task.landed}
        <button class="quiet clip" onclick={() => act(undo)}>Undo the landing on {task.landed.into}</button>
      {/if}
    </div>
  </Dialog>
{:else if shown === 'source'}
  <Dialog
    title="Update {name}"
    close={() => (shown = undefined)}
    submit={() => source && act(() => update(source))}
  >
    <BranchField label="From" {sandbox} bind:branch={source} />
    <p class="dim">It is merged into the task, and becomes its base.</p>
    {#snippet actions()}<button class="primary" disabled={!source}>Update</button>{/snippet}
  </Dialog>
{:else if shown}
  <LandDialog {sandbox} way={shown} close={landed} />
{/if}

<style>
  [role='group'] {
    margin-top: 6px;
  }
  .branch {
    gap: 6px;
    white-space: nowrap;
  }
  .branch :global(svg) {
    flex: none;
  }
  .update {
    max-width: 220px;
  }
  .note.row {
    padding-block: 4px;
  }
  .menu {
    gap: 0;
  }
  .menu button {
    color: var(--text);
    text-align: left;
  }
  .menu button:hover {
    background: var(--side);
  }
</style>
