<script lang="ts">
  import type { Problem } from '../api/types'
  import Prose from './Prose.svelte'

  let { problem, retry }: { problem?: Problem; retry?: () => void } = $props()
</script>

{#if problem}
  <div class="note bad row" role="alert">
    <div class="grow">
      <p><b><Prose text={problem.message} /></b></p>
      {#if problem.next}<p><Prose text={problem.next} /></p>{/if}
    </div>
    {#if retry}<button type="button" onclick={retry}>Try again</button>{/if}
  </div>
{/if}
