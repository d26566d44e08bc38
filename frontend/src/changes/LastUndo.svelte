<script lang="ts">
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import type { Place, Undone } from './calls'
  import Outcome from './Outcome.svelte'
  import { takeBack } from './takeBack'
  import type { Verdict } from './Verdicts.svelte'
  import { didDo, report } from './words'

  interface Props {
    sandbox: string
    undone: Undone
    takenBack: boolean
    nameOf: (file: Place) => string
    replace: (undone?: Undone) => void
  }
  let { sandbox, undone, takenBack, nameOf, replace }: Props = $props()

  const task = new Task()
  const verdicts: Verdict[] = $derived([
    ...undone.kept.map((step): Verdict => ({
      path: nameOf(step),
      word: 'kept',
      tone: 'warn',
      why: step.reason,
    })),
    ...undone.done.map((step) => ({ path: nameOf(step), word: didDo[step.action] })),
  ])
</script>

<Outcome
  summary="{takenBack && undone.done.length ? 'The undo is taken back. ' : ''}{report(undone)}"
  {verdicts}
  dismiss={() => replace()}
>
  {#if undone.done.length}
    <button
      type="button"
      aria-disabled={task.busy}
      onclick={() => task.run(async () => replace(await takeBack(sandbox, undone)))}
    >
      {task.busy ? 'One moment…' : takenBack ? 'Undo again' : 'Take it back'}
    </button>
  {/if}
</Outcome>
<ProblemNote problem={task.problem} />
