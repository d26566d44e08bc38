<script lang="ts">
  import AgentPicker from '../agents/AgentPicker.svelte'
  import { getClient } from '../api/context'
  import type { Agent } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import KeyFields from '../setup/KeyFields.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'

  let { agents }: { agents: Agent[] } = $props()

  const client = getClient()
  const keyed = $derived(agents.filter(({ keyName }) => keyName))
  const borrowers = $derived(agents.filter(({ keyName, keyEnvs }) => !keyName && keyEnvs?.length))
  let id = $state('claude')
  const agent = $derived(keyed.find((agent) => agent.id === id))
  const savedUrl = $derived(agent?.baseUrl ?? '')
  // What was typed for one agent is never saved for another.
  let baseUrl = $derived(id && savedUrl)
  let key: string = $derived(id && '')
  let result: string = $derived(id && '')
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
    return change(() => client.setKey(id, { key: key.trim(), baseUrl: baseUrl.trim() }), 'Saved.')
  }
</script>

<Section title="Agents’ keys">
  {#snippet actions()}<span class="tag">
      {agent?.hasKey ? 'Key stored' : agent?.keyFirst ? 'No key' : 'Logs in inside each sandbox'}
    </span>{/snippet}
  <form class="col" onsubmit={save}>
    <AgentPicker agents={keyed} bind:id />
    {#if agent}<KeyFields {agent} bind:key bind:baseUrl />{/if}
    <ProblemNote problem={saving.problem} />
    <div class="row">
      <span class="grow dim">
        <span role="status">{changed ? '' : result}</span>
        {#each borrowers as { id, title } (id)}{title} uses these API keys too.{/each}
      </span>
      {#if agent?.hasKey}
        <button
          type="button"
          disabled={saving.busy}
          onclick={() => change(() => client.removeKey(id), 'The key is removed.')}
        >
          Remove key
        </button>
      {/if}
      <button class="primary" disabled={saving.busy || !changed}>Save</button>
    </div>
  </form>
</Section>
