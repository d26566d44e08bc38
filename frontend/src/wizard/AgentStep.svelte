<script lang="ts">
  import AgentPicker from '../agents/AgentPicker.svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Isolation, State } from '../api/types'
  import { setUp } from '../chat/setup.svelte'
  import { remember } from '../lib/remember'
  import { Task } from '../lib/task.svelte'
  import GiveKeys from '../remotes/GiveKeys.svelte'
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

  const client = getClient()
  const keyed = $derived(app.agents.filter(({ keyName }) => keyName))
  const chosen = remember('wizard', { agent: 'claude' })
  const agent = $derived(keyed.find(({ id }) => id === chosen.agent))
  // What was typed for one agent or machine is never saved for another.
  const typed = $derived(
    remember(`wizard key ${client.location} ${chosen.agent}`, { key: '', baseUrl: agent?.baseUrl ?? '' }, [
      'key',
    ]),
  )
  const saving = new Task()

  function save(event: SubmitEvent) {
    event.preventDefault()
    return saving.run(async () => {
      if (agent) await client.setKey(agent.id, { key: typed.key.trim(), baseUrl: typed.baseUrl.trim() })
      typed.key = ''
      next()
    })
  }
</script>

<Heading title="Your agent">
  Log in inside each sandbox, or store an API key. You can change this later, under Settings, where the other
  agents are too.
</Heading>
{#if service.remote}<GiveKeys remote={service.remote} />{/if}
<form class="col grow" onsubmit={save}>
  <AgentPicker agents={keyed} bind:id={chosen.agent} />
  {#if agent}
    {#if isolation === 'host'}<p class="note warn">
        {agent.title} runs only in a container. Until you have one, you can skip this.
      </p>{/if}
    {#if agent.keyFirst}
      <Section title="Store a key">
        <KeyFields {agent} bind:key={typed.key} bind:baseUrl={typed.baseUrl} />
      </Section>
    {/if}
    <Section title={agent.keyFirst ? 'Or log in' : 'Log in with a subscription'}>
      <div class="row">
        <p class="grow dim">
          {agent.login} The login lives in that sandbox’s home folder and outlasts restarts. Each sandbox logs in
          by itself; this computer’s own login is never copied.
          {#if agent.hasKey && !agent.keepsLogin}A key is stored, which it uses instead until you remove it.{/if}
        </p>
        <button type="button" onclick={next}>Log in later</button>
      </div>
    </Section>
    {#if !agent.keyFirst}
      <Section title="Or store a key">
        <KeyFields {agent} bind:key={typed.key} bind:baseUrl={typed.baseUrl} />
      </Section>
    {/if}
  {/if}
  <ProblemNote problem={saving.problem} />
  <Actions>
    <button type="button" onclick={back}>Back</button>
    <button type="button" class="quiet" onclick={() => (setUp.builtIn = true)}>Use the built-in agent</button>
    <span class="grow"></span>
    <button type="button" onclick={next}>Skip</button>
    <button class="primary" disabled={saving.busy || !(typed.key.trim() || agent?.hasKey)}>Continue</button>
  </Actions>
</form>
