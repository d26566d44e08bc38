<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import type { Problem } from '../api/types'
  import Prose from './Prose.svelte'

  let { problem, retry }: { problem?: Problem; retry?: () => void } = $props()
</script>

{#if problem}
  <div class="note bad row" role="alert">
    <CircleAlert size={16} />
    <div class="grow">
      <p><b><Prose text={problem.message} /></b></p>
      {#if problem.next}<p><Prose text={problem.next} /></p>{/if}
    </div>
    {#if retry}<button type="button" onclick={retry}>Try again</button>{/if}
  </div>
{/if}
