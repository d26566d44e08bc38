<!-- @component The line under a list that says what is folded away, and brings it in. -->
<script lang="ts">
  let { summary, unfolded = $bindable() }: { summary: string; unfolded: boolean } = $props()
</script>

{#if summary}
  <label class="row tight small dim">
    <input type="checkbox" bind:checked={unfolded} />Show {summary}
  </label>
{/if}

<style>
  label {
    flex: none;
    padding: 4px 8px;
  }
</style>
