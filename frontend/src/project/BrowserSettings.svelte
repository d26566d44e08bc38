<script lang="ts">
  import { getClient } from '../api/context'
  import type { Sandbox, State } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import JobProgress from '../setup/JobProgress.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import { browserHint } from './words'

  let { app, sandbox }: { app: State; sandbox: Sandbox } = $props()

  const client = getClient()
  const saving = new Task()
  const saved = $derived(!!sandbox.browser)
  let on = $derived(saved)
  const job = $derived(app.jobs.find((job) => job.sandbox === sandbox.name && job.state === 'running'))

  async function turn(browser: boolean) {
    on = browser
    await saving.run(() => client.changeSandbox(sandbox.name, { browser }))
    if (saving.problem) on = saved
  }
</script>

<Section title="Browser">
  <div class="col tight">
    <label class="row tight switch">
      <input type="checkbox" role="switch" disabled={saving.busy} bind:checked={() => on, turn} />
      <b>A browser for the agent</b>
    </label>
    <p class="dim">
      {browserHint}
      {#if sandbox.browser && !sandbox.browser.installed}It is installed when the sandbox next starts.
      {:else}An agent that is running notices a change when you start it again.{/if}
    </p>
  </div>
  {#if saving.busy && job}<JobProgress {job} />{/if}
  {#if sandbox.browser?.reason && !saving.busy && !saving.problem}
    <ProblemNote
      problem={{ code: 'unavailable', message: sandbox.browser.reason }}
      retry={() => turn(true)}
    />
  {/if}
  <ProblemNote problem={saving.problem} />
</Section>

<style>
  .switch {
    width: fit-content;
  }
</style>
