<script lang="ts">
  let { rule, remove }: { rule: string; remove: () => void } = $props()
</script>

<button class="quiet" aria-label="Remove rule {rule}" onclick={remove}> Remove </button>

<style>
  button {
    outline-offset: -2px;
  }
</style>
