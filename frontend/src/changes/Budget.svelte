<script lang="ts">
  import { getClient } from '../api/context'
  import { bytesOf, GB } from '../lib/format'
  import { Task } from '../lib/task.svelte'
  import Bar from '../ui/Bar.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { historyApi, type Protection } from './calls'

  let { sandbox, protection }: { sandbox: string; protection: Protection } = $props()

  const client = getClient()
  const task = new Task()
  const { folder, used, budget } = $derived(protection)
  const stored = $derived(Number((budget / GB).toFixed(3)))
  let wanted = $derived(stored)

  function save(event: SubmitEvent) {
    event.preventDefault()
    return task.run(() => historyApi(client).setBudget(sandbox, { folder, budget: Math.round(wanted * GB) }))
  }
</script>

<form class="row" onsubmit={save}>
  <div class="col tight grow">
    <span>{bytesOf(used, budget)}</span>
    <Bar role="meter" label="Space used" value={used} max={budget} text={bytesOf(used, budget)} />
  </div>
  <label class="row tight dim">
    Budget <input type="number" required min="0.001" max="100000" step="any" bind:value={wanted} /> GB
  </label>
  <button disabled={task.busy || wanted === stored}>{wanted * GB < used ? 'Save and prune' : 'Save'}</button>
</form>
<ProblemNote problem={task.problem} />

<style>
  input {
    width: 84px;
    color: var(--text);
  }
</style>
