<!-- @component A sandbox's side of its first folder's paddock.toml: following it, and writing it. -->
<script lang="ts">
  import { localClient } from '../api/client'
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { projectApi, type ProjectChoice } from './calls'
  import ProjectQuestion from './ProjectQuestion.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  const applying = new Task()
  const writing = new Task()
  let question = $state<{ reload: () => Promise<void> }>()
  let choice = $state<ProjectChoice>()
  let written = $state('')

  const path = $derived(sandbox.folders[0]?.path ?? '')
  const holder = $derived(sandbox.folders[0]?.sent ? localClient : client)
  const warned = $derived(applying.problem?.code === 'unconfirmed')
  const exists = $derived(writing.problem?.code === 'conflict')

  const apply = (confirmed: boolean) =>
    applying.run(() => client.changeSandbox(sandbox.name, { fromFolder: choice, confirmed }))

  const write = (force: boolean) =>
    writing.run(async () => {
      const settings = await projectApi(client).settings(sandbox.name)
      written = (await projectApi(holder).write(path, settings, force)).path
      await question?.reload()
    })
</script>

<ProjectQuestion {holder} {path} fileOnly bind:choice bind:this={question} />
<!-- It is stored before the sandbox has it, so the row stays until the call ends. -->
{#if applying.busy || (choice?.digest && choice.digest !== sandbox.projectFile)}
  <div class="row">
    <p class="grow" role="status">
      {warned ? applying.problem?.message : 'This sandbox does not follow the accepted paddock.toml yet.'}
    </p>
    <button aria-disabled={applying.busy} onclick={() => apply(warned)}>
      {warned ? 'Apply anyway' : 'Apply it here'}
    </button>
  </div>
  {#if !warned}<ProblemNote problem={applying.problem} />{/if}
{/if}
<div class="row">
  <p class="grow dim" role="status">
    {#if exists}The folder has a paddock.toml already.
    {:else if written}Wrote {written}. Read it, and commit it.
    {:else}Give your team this sandbox’s set-up, caps, rules, hosts, hidden files and variables.{/if}
  </p>
  <button aria-disabled={writing.busy} onclick={() => write(exists)}>
    {exists ? 'Replace it' : 'Write paddock.toml'}
  </button>
</div>
{#if !exists}<ProblemNote problem={writing.problem} />{/if}
