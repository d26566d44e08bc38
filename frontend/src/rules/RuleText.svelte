<script lang="ts">
  import type { Rule } from '../api/types'
  import Visible from '../ui/Visible.svelte'

  let { rule }: { rule: Rule } = $props()
</script>

<code><Visible text={rule.pattern} /></code>
{#if rule.exact}<span class="small dim">exact line</span>{/if}

<style>
  code {
    white-space: pre-wrap;
  }
  span {
    white-space: nowrap;
  }
</style>
