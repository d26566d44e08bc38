<script lang="ts">
  import { clientOf } from '../api/client'
  import { local } from '../api/shown.svelte'
  import type { Approval } from '../api/types'
  import ApprovalCard from '../approvals/ApprovalCard.svelte'
  import { count, figure } from '../lib/format'
  import { pageHref, sandboxHref } from '../lib/route'
  import { Task } from '../lib/task.svelte'
  import { openOutside } from '../ports/outside'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import { tasksApi, type TaskSandbox } from './calls'
  import { removeTask } from './remove'
  import type { TaskState } from './state'
  import StateIcon from './StateIcon.svelte'

  interface Props {
    sandbox: TaskSandbox
    status: TaskState
    waiting: Approval[]
    /** Changes whenever the row may have moved. */
    above: string
  }
  let { sandbox, status, waiting, above }: Props = $props()

  const acting = new Task()
  const { name, location, task } = $derived(sandbox)
  const { phase, label, tone, detail } = $derived(status)
  const client = $derived(clientOf(location))
  const port = $derived(sandbox.ports.find(({ url }) => url))
  const pullRequest = $derived(phase === 'pushed' && task.pushed?.pullRequest)

  function retry() {
    const turnFailed = ['failed', 'interrupted'].includes(sandbox.agentStatus?.outcome ?? '')
    return turnFailed ? tasksApi(client).retry(name) : client.start(name)
  }
</script>

{#snippet action(text: string, work: () => Promise<unknown>)}
  <button aria-disabled={acting.busy} onclick={() => acting.run(work)}>
    {text}
  </button>
{/snippet}

<tbody aria-label={name} class={{ dim: phase === 'landed' }}>
  <tr>
    <th scope="row">
      <p class="clip">
        <a href={sandboxHref(name, undefined, location)}>{name}</a>
        {#if location !== local}<span class="tag">on {location}</span>{/if}
      </p>
      <p class="clip dim" title={task.prompt}>{task.prompt}</p>
    </th>
    <td>
      <p class="row state"><StateIcon {phase} {tone} /><span class="clip" title={label}>{label}</span></p>
      {#if detail}
        <p class={['dim detail', { clip: phase !== 'failed' && phase !== 'asking' }]} title={detail}>
          <Prose text={detail} />
        </p>
      {/if}
    </td>
    <td>
      {#if task.files}
        <span class="added">+{figure(task.lines.added)}</span>
        <span class="danger">−{figure(task.lines.removed)}</span>
      {:else}<span class="dim">{phase === 'landed' ? 'all landed' : 'none'}</span>{/if}
    </td>
    <td>
      <div class="row wrap actions">
        {#if port}{@render action(`Open :${port.port}`, () => openOutside(() => port.url))}{/if}
        {#if pullRequest}{@render action('View', () => openOutside(() => pullRequest))}{/if}
        {#if phase === 'ready'}
          <a class="button" href={sandboxHref(name, 'changes', location)}>Review</a>
        {:else if phase === 'asking' && !waiting.length}
          <a class="button" href={sandboxHref(name, undefined, location)}>Answer</a>
        {:else if phase === 'conflict'}
          {@render action('Ask to resolve', () => tasksApi(client).resolve(name))}
        {:else if phase === 'failed' && sandbox.state !== 'unreachable'}
          {@render action('Try again', retry)}
        {:else if phase === 'landed' || phase === 'pushed' || (phase === 'idle' && sandbox.agentStatus?.outcome)}
          {@render action('Remove', () => removeTask(sandbox))}
        {/if}
      </div>
    </td>
  </tr>
  {#if waiting[0] || acting.problem}
    <tr>
      <td colspan="4" class="below">
        <div class="col tight">
          <ProblemNote problem={acting.problem} />
          {#if waiting[0]}
            {#key waiting[0].id}
              <ApprovalCard approval={waiting[0]} host={sandbox.isolation === 'host'} {above} />
            {/key}
          {/if}
          {#if waiting.length > 1}
            <a href={pageHref('approvals')}>{count(waiting.length - 1, 'more request')} after this one</a>
          {/if}
        </div>
      </td>
    </tr>
  {/if}
</tbody>

<style>
  tbody {
    border-top: 1px solid var(--line);
  }
  th,
  td {
    padding: 9px 12px;
    font-weight: 400;
    text-align: left;
  }
  th a {
    color: inherit;
    font-weight: 600;
    text-decoration: none;
  }
  th a:hover {
    text-decoration: underline;
  }
  .state {
    gap: 6px;
    font-weight: 500;
  }
  .detail {
    max-height: 4.35em;
    padding-left: 20px;
    overflow: hidden;
    overflow-wrap: anywhere;
  }
  .added {
    color: var(--accent);
  }
  .actions {
    justify-content: end;
    gap: 4px;
  }
  .below {
    padding-top: 0;
  }
</style>
