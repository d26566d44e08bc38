<!-- @component A project's tasks, with those that want the person first. -->
<script lang="ts">
  import type { Approval } from '../api/types'
  import type { TaskSandbox } from './calls'
  import { approvalsOf, phases, stateOf } from './state'
  import TaskRow from './TaskRow.svelte'

  let { tasks, approvals, above }: { tasks: TaskSandbox[]; approvals: Approval[]; above: string } = $props()

  const rows = $derived(
    tasks
      .map((sandbox) => ({
        key: `${sandbox.location} ${sandbox.name}`,
        sandbox,
        status: stateOf(sandbox, approvals),
        waiting: approvalsOf(sandbox, approvals),
      }))
      .sort(
        (a, b) =>
          phases.indexOf(a.status.phase) - phases.indexOf(b.status.phase) ||
          // A new card goes below those that the person may be about to answer.
          Date.parse(a.waiting[0]?.createdAt ?? '') - Date.parse(b.waiting[0]?.createdAt ?? '') ||
          Date.parse(a.sandbox.createdAt) - Date.parse(b.sandbox.createdAt),
      ),
  )
  const marks = $derived(rows.map(({ key, waiting }) => `${key} ${waiting[0]?.id}`))
</script>

<div class="card">
  <table aria-label="Tasks">
    <thead class="dim small">
      <tr>
        <th scope="col">Task</th>
        <th scope="col" class="state">State</th>
        <th scope="col" class="changes">Changes</th>
        <th scope="col" class="actions"><span class="unseen">Actions</span></th>
      </tr>
    </thead>
    {#each rows as { key, ...row }, index (key)}
      <TaskRow {...row} above={[above, ...marks.slice(0, index)].join()} />
    {/each}
  </table>
</div>

<style>
  .card {
    padding: 0;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }
  th {
    padding: 8px 12px;
    font-weight: 600;
    text-align: left;
  }
  .state {
    width: 31%;
  }
  .changes {
    width: 100px;
  }
  .actions {
    width: max(136px, 20vw - 60px);
  }
</style>
