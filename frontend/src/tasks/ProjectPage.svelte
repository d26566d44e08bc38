<!-- @component Starts and lists a project's tasks. Key it by the project, on the machine that holds that. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { State } from '../api/types'
  import Unopened from '../approvals/Unopened.svelte'
  import { tilde } from '../lib/format'
  import { projectHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import { Loaded } from '../lib/task.svelte'
  import type { ProjectOffer } from '../project/calls'
  import ProjectQuestion from '../project/ProjectQuestion.svelte'
  import { toolchainList } from '../project/toolchains'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { isTask, tasksApi, type Branches } from './calls'
  import { deskOf } from './desk.svelte'
  import { opened } from './opened'
  import { nameOf } from './projects'
  import ProjectSettings from './ProjectSettings.svelte'
  import PromptBox from './PromptBox.svelte'
  import Starts from './Starts.svelte'
  import TaskTable from './TaskTable.svelte'

  let { whole, folder }: { whole: State; folder: string } = $props()

  const holder = getClient()
  const project = { folder: untrack(() => folder), holder: holder.location }
  const desk = deskOf(project)
  const branches = new Loaded<Branches>()
  let box = $state<{ focus: () => void }>()
  let question = $state<{ reload: () => Promise<void> }>()
  let offered = $state<ProjectOffer>()
  let settings = $state(false)

  const tasks = $derived(desk.sandboxes.filter(isTask))
  const asks = $derived(!!offered?.parts.some(({ accepted, problem }) => accepted === undefined && !problem))
  const toolchains = $derived(
    toolchainList(tasks.at(-1)?.toolchains) ||
      (offered?.toolchains ?? []).map(({ title, pin }) => `${title} ${pin ?? ''}`.trim()).join(', '),
  )
  const facts = $derived([tilde(project.folder, service.userHome), branches.value?.current, toolchains])

  const loadBranches = () => branches.load(() => tasksApi(holder).branches(project.folder))

  // The person commits and edits elsewhere, and then comes back.
  function refresh() {
    void loadBranches()
    void question?.reload()
  }

  $effect(() => {
    if (service.online) void loadBranches()
  })
  $effect(() => {
    const top = branches.value?.folder
    if (top === project.folder) untrack(() => opened.add(project))
    else if (top && !tasks.length) router.replace(projectHref(top))
  })
  $effect(() => desk.forgetStarted())
</script>

<svelte:window onfocus={refresh} />

<div class="scroll">
  <div class="page">
    <header class="row">
      <div class="grow">
        <h1 class="clip">{nameOf(project)}</h1>
        <p class="dim clip" title={project.folder}>{facts.filter(Boolean).join(' · ')}</p>
      </div>
      <button onclick={() => (settings = true)}>Project settings</button>
    </header>
    <ProblemNote problem={branches.problem} retry={refresh} />
    <PromptBox
      {whole}
      {desk}
      holder={holder.location}
      branches={branches.value}
      held={asks ? 'First answer what the project asks for, below.' : undefined}
      bind:this={box}
    />
    <ProjectQuestion {holder} path={project.folder} openOnly bind:offered bind:this={question} />
    <Starts {desk} edited={() => box?.focus()} />
    <Unopened />
    {#if tasks.length}
      <TaskTable {tasks} approvals={whole.approvals} above="{asks} {desk.starts.length}" />
    {:else if !desk.starts.length}
      <p class="dim">
        No tasks yet. Each prompt starts one at once, so you can type several. Shift+Enter makes a new line.
      </p>
    {/if}
  </div>
</div>
{#if settings}
  <ProjectSettings
    {project}
    unused={!desk.sandboxes.length}
    close={() => {
      settings = false
      refresh()
    }}
  />
{/if}

<style>
  .page {
    max-width: 1100px;
    padding: 16px 20px;
  }
</style>
