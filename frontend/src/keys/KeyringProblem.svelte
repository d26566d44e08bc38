<script lang="ts">
  import { getClient } from '../api/context'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { keysApi, type Keys } from './calls'

  let { keys }: { keys: Keys } = $props()

  const client = getClient()
  const unlocking = new Task()
</script>

<ProblemNote
  problem={unlocking.problem ?? keys.problem}
  retry={() => unlocking.run(keysApi(client).unlock)}
/>
{#if unlocking.busy}<p class="dim" role="status">Asking the keyring…</p>{/if}
