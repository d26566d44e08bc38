<script lang="ts">
  import { service } from '../api/service.svelte'
  import Prose from '../ui/Prose.svelte'
</script>

{#if service.problem}
  <section class="warn" aria-label="Connection">
    <p role="alert">
      <b><Prose text={service.problem.message} /></b>
      <Prose text={service.problem.next ?? ''} /> What you see below may be out of date.
    </p>
  </section>
{/if}

<style>
  section {
    padding: 8px 20px;
    border-bottom: 1px solid var(--line);
  }
</style>
