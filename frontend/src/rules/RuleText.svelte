<script lang="ts">
  import type { Rule } from '../api/types'
  import Visible from '../ui/Visible.svelte'

  let { rule }: { rule: Rule } = $props()
</script>

<code><Visible text={rule.pattern} /></code>
{#if rule.exact}<span class="small dim">exact line</span>{/if}
{#if rule.pattern === '@everyday'}<p class="small dim">
    Every command but those that publish, push or discard work, in containers whose files can be undone.
  </p>{/if}

<style>
  code {
    white-space: pre-wrap;
  }
  span {
    white-space: nowrap;
  }
</style>
