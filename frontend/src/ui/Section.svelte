<script lang="ts">
  import type { Snippet } from 'svelte'

  let { title, actions, children }: { title: string; actions?: Snippet; children: Snippet } = $props()
</script>

<section class="card col" aria-label={title}>
  <div class="row">
    <h2 class="grow">{title}</h2>
    {@render actions?.()}
  </div>
  {@render children()}
</section>
