<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import type { Problem } from '../api/types'
  import Prose from './Prose.svelte'

  let { problem, retry }: { problem?: Problem; retry?: () => void } = $props()

  /** The answer to a click may lie below the fold. One that came unasked does not move the page. */
  function reveal(note: HTMLElement) {
    if (note.closest('section, dialog')?.matches(':hover, :focus-within'))
      note.scrollIntoView({ block: 'nearest' })
  }
</script>

{#if problem}
  <div class="note bad row" role="alert" {@attach reveal}>
    <CircleAlert size={16} />
    <div class="grow">
      <p><b><Prose text={problem.message} /></b></p>
      {#if problem.next}<p><Prose text={problem.next} /></p>{/if}
    </div>
    {#if retry}<button type="button" onclick={retry}>Try again</button>{/if}
  </div>
{/if}
