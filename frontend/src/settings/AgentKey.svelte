<script lang="ts">
  import AgentPicker from '../agents/AgentPicker.svelte'
  import { getClient } from '../api/context'
  import type { Agent } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import KeyFields from '../setup/KeyFields.svelte'
  import Confirm from '../ui/Confirm.svelte'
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

  async function remove() {
    await client.removeKey(id)
    result = 'The key is removed.'
  }

  function save(event: SubmitEvent) {
    event.preventDefault()
    result = ''
    return saving.run(async () => {
      await client.setKey(id, { key: key.trim(), baseUrl: baseUrl.trim() })
      key = ''
      result = 'Saved.'
    })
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
        <Confirm opener="Remove key…" title="Remove the key of {agent.title}?" verb="Remove" action={remove}>
          <p>Every sandbox loses it at once. Paddock cannot bring it back.</p>
        </Confirm>
      {/if}
      <button class="primary" disabled={saving.busy || !changed}>Save</button>
    </div>
  </form>
</Section>
