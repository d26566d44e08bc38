<!-- @component A branch of a task's project: its base, unless that is gone or it has none. -->
<script lang="ts">
  import { onMount } from 'svelte'
  import { clientOf } from '../api/client'
  import { Loaded } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { tasksApi, type TaskSandbox } from './calls'
  import Choice from './Choice.svelte'
  import { projectOf } from './projects'

  let {
    label,
    sandbox,
    branch = $bindable(),
  }: { label: string; sandbox: TaskSandbox; branch: string } = $props()

  const names = new Loaded<string[]>()
  const { task } = $derived(sandbox)

  async function load() {
    const { folder, holder } = projectOf(sandbox)
    await names.load(async () => (await tasksApi(clientOf(holder)).branches(folder)).branches)
    branch = names.value?.includes(task.base) ? task.base : ''
  }

  onMount(load)
</script>

{#if names.value}
  {const others = $derived(names.value.filter((name) => name !== task.branch))}
  <Field {label}>
    <Choice
      {label}
      options={[...(branch ? [] : ['']), ...others].map((value) => ({
        value,
        label: value || 'Choose a branch',
      }))}
      bind:value={branch}
    />
    {#if !names.value.includes(task.base)}
      <p class="note warn">
        {task.base
          ? `The branch ${task.base}, which the task began from, is gone.`
          : 'The task began from no branch.'}
        Choose one.
      </p>
    {/if}
  </Field>
{/if}
<ProblemNote problem={names.problem} retry={load} />
