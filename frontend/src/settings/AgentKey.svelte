<script lang="ts">
  import { api } from '../api/client'
  import type { Agent } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import KeyFields from '../setup/KeyFields.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'

  let { agent }: { agent: Agent } = $props()

  const savedUrl = $derived(agent.baseUrl ?? '')
  let baseUrl = $derived(savedUrl)
  let key = $state('')
  let result = $state('')
  const saving = new Task()
  const changed = $derived(key.trim() !== '' || baseUrl.trim() !== savedUrl)

  function change(work: () => Promise<unknown>, done: string) {
    result = ''
    return saving.run(async () => {
      await work()
      key = ''
      result = done
    })
  }

  function save(event: SubmitEvent) {
    event.preventDefault()
    return change(() => api.setKey(agent.id, { key: key.trim(), baseUrl: baseUrl.trim() }), 'Saved.')
  }
</script>

<Section title={agent.title}>
  {#snippet actions()}<span class="tag">
      {agent.hasKey ? 'Key stored' : 'Logs in inside each sandbox'}
    </span>{/snippet}
  <form class="col" onsubmit={save}>
    <KeyFields {agent} bind:key bind:baseUrl />
    <ProblemNote problem={saving.problem} />
    <div class="row">
      <span class="grow dim" role="status">{changed ? '' : result}</span>
      {#if agent.hasKey}
        <button
          type="button"
          disabled={saving.busy}
          onclick={() => change(() => api.removeKey(agent.id), 'The key is removed.')}
        >
          Remove key
        </button>
      {/if}
      <button class="primary" disabled={saving.busy || !changed}>Save</button>
    </div>
  </form>
</Section>
