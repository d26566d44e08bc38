<script lang="ts">
  import { getClient } from '../api/context'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { historyApi } from './calls'

  let { sandbox, taken }: { sandbox: string; taken: () => void } = $props()

  const client = getClient()
  const task = new Task()
  let note = $state('')

  function take(event: SubmitEvent) {
    event.preventDefault()
    return task.run(async () => {
      await historyApi(client).take(sandbox, note.trim())
      note = ''
      taken()
    })
  }
</script>

<form class="row" onsubmit={take}>
  <input
    class="grow"
    aria-label="Note for the checkpoint"
    placeholder="A note, if you like"
    maxlength="200"
    bind:value={note}
  />
  <button aria-disabled={task.busy}>{task.busy ? 'Taking it…' : 'Take a checkpoint'}</button>
</form>
<ProblemNote problem={task.problem} />
