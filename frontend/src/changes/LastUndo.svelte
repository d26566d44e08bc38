<script lang="ts">
  import { getClient } from '../api/context'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import type { Checkpoint, SharedPath, Undone } from './calls'
  import Outcome from './Outcome.svelte'
  import { takeBack } from './takeBack'
  import { report, resultsOf } from './words'

  interface Props {
    sandbox: string
    undone: Undone
    takenBack: boolean
    nameOf: (file: SharedPath) => string
    review: (from: Checkpoint, paths: SharedPath[]) => void
    replace: (undone?: Undone) => void
  }
  let { sandbox, undone, takenBack, nameOf, review, replace }: Props = $props()

  const client = getClient()
  const task = new Task()

  async function reverse() {
    const reversed = await takeBack(client, sandbox, undone, review)
    if (reversed) replace(reversed)
  }
</script>

<Outcome
  summary="{takenBack && undone.done.length ? 'The undo is taken back. ' : ''}{report(undone)}"
  results={resultsOf(undone, nameOf)}
  dismiss={() => replace()}
>
  {#if undone.done.length}
    <button type="button" aria-disabled={task.busy} onclick={() => task.run(reverse)}>
      {task.busy ? 'One moment…' : takenBack ? 'Undo again' : 'Take it back'}
    </button>
  {/if}
</Outcome>
<ProblemNote problem={task.problem} />
