<script lang="ts">
  import { untrack } from 'svelte'
  import { api } from '../api/client'
  import type { Isolation, State } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import KeyFields from '../setup/KeyFields.svelte'
  import Actions from '../ui/Actions.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import Heading from './Heading.svelte'

  interface Props {
    app: State
    isolation: Isolation
    back: () => void
    next: () => void
  }
  let { app, isolation, back, next }: Props = $props()

  const agent = $derived(app.agents.find(({ keyName }) => keyName))
  let key = $state('')
  let baseUrl = $state(untrack(() => agent?.baseUrl ?? ''))
  const saving = new Task()

  function save(event: SubmitEvent) {
    event.preventDefault()
    return saving.run(async () => {
      if (agent) await api.setKey(agent.id, { key: key.trim(), baseUrl: baseUrl.trim() })
      next()
    })
  }
</script>

<Heading title="Your agent">Give it a way to its model. You can also do this later, in Settings.</Heading>
<form class="col grow" onsubmit={save}>
  {#if agent}
    {#if isolation === 'host'}<p class="note warn">
        {agent.title} runs only in a container. Until you have one, you can skip this.
      </p>{/if}
    <Section title={agent.title}><KeyFields {agent} bind:key bind:baseUrl /></Section>
  {/if}
  <ProblemNote problem={saving.problem} />
  <Actions>
    <button type="button" onclick={back}>Back</button>
    <span class="grow"></span>
    <button type="button" onclick={next}>Skip</button>
    <button class="primary" disabled={saving.busy || !(key.trim() || agent?.hasKey)}>Continue</button>
  </Actions>
</form>
