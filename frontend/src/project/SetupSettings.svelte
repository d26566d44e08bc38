<script lang="ts">
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import { remember } from '../lib/remember'
  import { sandboxKey } from '../lib/storage'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import CommandInput from './CommandInput.svelte'
  import ProjectFile from './ProjectFile.svelte'
  import { stageOf } from './setup'
  import SetupRun from './SetupRun.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  const saving = new Task()
  const saved = $derived(sandbox.setup?.command ?? '')
  const typed = remember<{ command?: string }>(() => `${sandboxKey(sandbox)} set-up`, {})
  const command = $derived(typed.command ?? saved)
  const changed = $derived(command.trim() !== saved)
  const stage = $derived(stageOf(sandbox.setup))

  $effect(() => {
    void stage
    saving.problem = undefined
  })

  // Once it is saved, the box follows the sandbox again.
  $effect(() => {
    if (typed.command === saved) typed.command = undefined
  })

  function save(event: SubmitEvent) {
    event.preventDefault()
    if (!changed) return
    void saving.run(async () => {
      const { setup } = await client.changeSandbox(sandbox.name, { setup: command })
      typed.command = setup?.command ?? ''
    })
  }
</script>

<Section title="The project’s set-up">
  <form class="col tight" onsubmit={save}>
    <label class="dim" for="setup">
      A command that runs once in the first folder{sandbox.isolation === 'host' ? ', with no isolation' : ''}.
      It stops at the first line that fails.
    </label>
    <div class="row">
      <div class="grow col">
        <CommandInput id="setup" bind:command={() => command, (text) => (typed.command = text)} />
      </div>
      <button aria-disabled={!changed || saving.busy}>
        {saved && !command.trim() ? 'Clear' : 'Save and run'}
      </button>
    </div>
  </form>
  <ProblemNote problem={saving.problem} />
  {#if sandbox.setup}<SetupRun {sandbox} setup={sandbox.setup} superseded={changed} />{/if}
  {#if sandbox.isolation !== 'host' && !sandbox.workspace}<ProjectFile {sandbox} />{/if}
</Section>
