<script lang="ts">
  import { getClient } from '../api/context'
  import { remember } from '../lib/remember'
  import { scopeKey } from '../lib/scope'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { historyApi } from './calls'

  let { sandbox, taken }: { sandbox: string; taken: () => void } = $props()

  const client = getClient()
  const task = new Task()
  const typed = remember(() => `${scopeKey(client.location, sandbox)} checkpoint`, { note: '' })

  function take(event: SubmitEvent) {
    event.preventDefault()
    return task.run(async () => {
      await historyApi(client).take(sandbox, typed.note.trim())
      typed.note = ''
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
    bind:value={typed.note}
  />
  <button aria-disabled={task.busy}>{task.busy ? 'Taking it…' : 'Take a checkpoint'}</button>
</form>
<ProblemNote problem={task.problem} />
