<!-- @component A sentence from the service, whose `backticked` stretches are commands. -->
<script lang="ts">
  import Visible from './Visible.svelte'

  let { text }: { text: string } = $props()
</script>

{#each text.split(/`([^`]+)`/) as stretch, index (index)}{#if index % 2}<code>
      <Visible text={stretch} kind="output" />
    </code>{:else}<Visible text={stretch} kind="output" />{/if}{/each}

<style>
  code {
    user-select: all;
    -webkit-user-select: all;
  }
</style>
