<script lang="ts">
  import { call, localClient } from '../api/client'
  import type { Problem } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'

  let { report }: { report: Problem } = $props()

  const task = new Task()
</script>

<section class="warn row" aria-label="Database">
  <p class="grow" role="alert"><b>{report.message}</b> <Prose text={report.next ?? ''} /></p>
  <ProblemNote problem={task.problem} />
  <button type="button" onclick={() => task.run(() => call(localClient.http().DELETE('/v1/recovery')))}>
    Dismiss
  </button>
</section>

<style>
  section {
    padding: 8px 20px;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
</style>
