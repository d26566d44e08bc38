<script lang="ts">
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import { Loaded } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import type { Lifetime } from './calls'
  import { ephemeralHint, idleHint } from './words'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  const savedEphemeral = $derived(sandbox.ephemeral ?? false)
  const savedIdle = $derived(sandbox.idle ?? '')
  let ephemeral = $derived(savedEphemeral)
  let idle = $derived(savedIdle)
  const saving = new Loaded<Sandbox>()

  const save = (change: Lifetime) => saving.load(() => client.changeSandbox(sandbox.name, change))

  async function setEphemeral(next: boolean) {
    ephemeral = next
    await save({ ephemeral })
    if (saving.problem) ephemeral = savedEphemeral
  }

  async function setIdle(event: SubmitEvent) {
    event.preventDefault()
    await save({ idle: idle.trim() || 'off' })
    if (!saving.problem) idle = saving.value?.idle ?? ''
  }
</script>

<Section title="When it ends">
  <form class="col tight" onsubmit={setIdle}>
    <div class="row">
      <label for="idle"><b>Stop when idle for</b></label>
      <input id="idle" placeholder="Never, or such as 30m" autocomplete="off" bind:value={idle} />
      <button aria-disabled={idle === savedIdle}>Set</button>
    </div>
    <p class="dim">{idleHint}</p>
  </form>
  <div class="col tight">
    <label class="row tight switch">
      <input type="checkbox" role="switch" bind:checked={() => ephemeral, setEphemeral} /><b>Ephemeral</b>
    </label>
    <p class="dim">{ephemeralHint}</p>
  </div>
  <ProblemNote problem={saving.problem} />
</Section>

<style>
  .switch {
    width: fit-content;
  }
</style>
