<!-- @component A checkpoint has failed. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import { Task } from '../lib/task.svelte'
  import Prose from '../ui/Prose.svelte'
  import { historyApi } from './calls'

  let { sandbox, problem }: { sandbox: string; problem: string } = $props()

  const client = getClient()
  const task = new Task()
</script>

<div class="note bad row" role="alert">
  <div class="grow">
    <p>
      <b>
        {task.problem ? 'It failed again' : 'The last checkpoint failed'}, so newer work is not protected.
      </b>
    </p>
    <p><Prose text={problem} /></p>
  </div>
  <button
    type="button"
    aria-disabled={task.busy}
    onclick={() => task.run(() => historyApi(client).take(sandbox, ''))}
  >
    {task.busy ? 'Trying…' : 'Try again'}
  </button>
</div>
