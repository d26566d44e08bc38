<!-- @component What a project asks of its tasks, and the person's answers. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import { pageHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import { Task } from '../lib/task.svelte'
  import { projectApi, type ProjectOffer } from '../project/calls'
  import ProjectQuestion from '../project/ProjectQuestion.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { opened } from './opened'
  import { nameOf, type Project } from './projects'

  let { project, unused, close }: { project: Project; unused: boolean; close: () => void } = $props()

  const holder = getClient()
  const writing = new Task()
  let question = $state<{ reload: () => Promise<void> }>()
  let offered = $state<ProjectOffer>()

  const write = () =>
    writing.run(async () => {
      await projectApi(holder).write(project.folder, undefined, false)
      await question?.reload()
    })

  function forget() {
    opened.remove(project)
    router.replace(pageHref())
  }
</script>

<Dialog title="Settings of {nameOf(project)}" width={620} {close}>
  <p class="dim">
    New tasks get the set-up, caps, rules, hosts and variables that you accept from the project’s
    <code>paddock.toml</code>, on top of your own <a href={pageHref('settings')}>Settings</a>.
  </p>
  <ProjectQuestion {holder} path={project.folder} bind:offered bind:this={question} />
  {#if offered && !offered.parts.some(({ kind }) => kind === 'file')}
    <div class="row">
      <p class="grow">The project has no paddock.toml. Write one to edit and commit.</p>
      <button type="button" aria-disabled={writing.busy} onclick={write}>Write paddock.toml</button>
    </div>
    <ProblemNote problem={writing.problem} />
  {/if}
  {#each offered?.passedOver ?? [] as { file, reason }, index (index)}
    <p class="dim">Passed over <code>{file}</code>. {reason}</p>
  {/each}
  {#if unused}
    <div class="row">
      <p class="grow">It has no sandbox. Its folder stays as it is.</p>
      <button type="button" onclick={forget}>Take off the sidebar</button>
    </div>
  {/if}
</Dialog>
