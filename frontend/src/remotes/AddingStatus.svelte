<script lang="ts">
  import Dot from '../ui/Dot.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import type { Adding } from './adding.svelte'

  let { adding }: { adding: Adding } = $props()
</script>

{#if adding.busy}
  <p class="row" role="status">
    <Dot tone="warn" /><span><Prose text={adding.step || 'Connecting…'} /></span>
  </p>
{/if}
<ProblemNote problem={adding.problem} />
