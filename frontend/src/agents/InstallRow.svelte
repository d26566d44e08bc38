<!-- @component One agent, with the button that installs it for new sandboxes or in one sandbox. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { getClient } from '../api/context'
  import type { Job } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import JobProgress from '../setup/JobProgress.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { agentsApi, type Installed } from './calls'

  interface Props {
    agent: { id: string; title: string }
    jobs: Job[]
    sandbox?: string
    /** With none there is no button. */
    verb?: string
    done: (installed: Installed) => void
    children: Snippet
  }
  let { agent, jobs, sandbox, verb, done, children }: Props = $props()

  const client = getClient()
  const job = $derived(jobs.find((job) => job.agent === agent.id && job.sandbox === sandbox))
  const installing = new Task()
  const install = () =>
    installing.run(async () => done(await agentsApi(client).install(agent.id, { sandbox })))
</script>

<div class="row">
  <div class="grow">{@render children()}</div>
  {#if verb}
    <button aria-label="{verb} {agent.title}" disabled={installing.busy || !!job} onclick={install}>
      {verb}
    </button>
  {/if}
</div>
{#if job}<JobProgress {job} />{/if}
<ProblemNote problem={installing.problem} />
