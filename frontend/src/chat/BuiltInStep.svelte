<!-- @component The wizard's step for someone who has chosen the built-in agent. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import { Loaded } from '../lib/task.svelte'
  import Actions from '../ui/Actions.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import Heading from '../wizard/Heading.svelte'
  import { chatApi, type Access } from './calls'
  import ModelForm from './ModelForm.svelte'
  import { setUp } from './setup.svelte'

  let { back, next }: { back: () => void; next: () => void } = $props()

  const client = getClient()
  const access = new Loaded<Access>()
  const load = () => access.load(() => chatApi(client).access())

  $effect(() => {
    if (service.online) untrack(load)
  })
</script>

<Heading title="Your agent">
  The built-in agent works with Anthropic, OpenAI or a model on {shownMachine.title}. You can change this
  later, in the Agent tab.
</Heading>
<Section title="The built-in agent’s model">
  <ProblemNote problem={access.problem} retry={load} />
  {#if access.value}
    <ModelForm access={access.value} saved={next} />
  {:else if !access.problem}
    <p class="dim" role="status">Loading…</p>
  {/if}
</Section>
<Actions>
  <button type="button" onclick={back}>Back</button>
  <button type="button" class="quiet" onclick={() => (setUp.builtIn = false)}>Use another agent</button>
  <span class="grow"></span>
  <button type="button" onclick={next}>Skip</button>
</Actions>
