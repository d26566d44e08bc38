<!-- @component Says how an agent gets to its model, unless a stored key sees to that. -->
<script lang="ts">
  import type { Agent, State } from '../api/types'
  import { pageHref } from '../lib/route'
  import KeyringProblem from './KeyringProblem.svelte'
  import { keyFor } from './keys'

  let { app, agent, sandbox }: { app: State; agent: Agent; sandbox: string } = $props()

  const key = $derived(keyFor(sandbox, agent.keyEnvs ?? [], app.keys.secrets))
</script>

{#if key?.kept === 'unreadable'}
  <div><KeyringProblem keys={app.keys} /></div>
{:else if !key && agent.keyFirst}
  <div class="dim">
    {agent.title} has no key here. <a href={pageHref('keys')}>Store a key</a> for every sandbox. {agent.login}
  </div>
{:else if !key && agent.keyEnvs?.length}
  <div class="dim">
    {agent.title} uses its own login here, which lives in this sandbox’s home folder. {agent.login} Or
    <a href={pageHref('keys')}>store a key</a> for every sandbox.
  </div>
{/if}

<style>
  div {
    margin: 10px 16px 0;
  }
</style>
