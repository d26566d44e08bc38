<script lang="ts">
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { State } from '../api/types'
  import { Loaded } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import { agentsApi, type Catalog, type Installed } from './calls'
  import { boundary, describeGate } from './gate'
  import InstallRow from './InstallRow.svelte'

  let { app }: { app: State } = $props()

  const client = getClient()
  const catalog = new Loaded<Catalog>()
  const load = () => void catalog.load(agentsApi(client).catalog)
  const underWay = $derived(app.jobs.filter(({ state }) => state === 'running').length)
  $effect(() => {
    void [service.epoch, underWay]
    load()
  })

  const known = $derived(!catalog.value?.problem)
  const verb = (agent: Installed) => (agent.installed ? 'Update' : 'Install')
</script>

<Section title="Terminal agents">
  {#snippet actions()}<button class="quiet" onclick={load}>Look again</button>{/snippet}
  <p class="dim">{boundary}</p>
  {#if catalog.value}
    <ul class="col" aria-label="Agents">
      {#each catalog.value.agents as agent (agent.id)}
        <li class="col">
          <InstallRow
            {agent}
            jobs={app.jobs}
            verb={known && agent.installable ? verb(agent) : undefined}
            done={load}
          >
            <p>
              <b>{agent.title}</b>
              {#if known && agent.installable}
                <span class="tag" role="status">
                  {agent.installed ? (agent.version ?? 'Installed') : 'Not installed'}
                </span>
              {/if}
            </p>
            <p class="dim">{describeGate(agent)}</p>
          </InstallRow>
        </li>
      {/each}
    </ul>
    {#each catalog.value.broken as { folder, problem } (folder)}
      <p class="note warn">The agent in <code>{folder}</code> is passed over. {problem}</p>
    {/each}
    <p class="dim">
      These are for new sandboxes; each sandbox’s Settings update its own. To add an agent, put a folder with
      its
      <code>agent.json</code> in <code>{catalog.value.folder}</code>.
    </p>
  {:else if !catalog.problem}
    <p class="dim">Looking…</p>
  {/if}
  <ProblemNote problem={catalog.problem ?? catalog.value?.problem} />
</Section>

<style>
  code {
    overflow-wrap: anywhere;
  }
</style>
