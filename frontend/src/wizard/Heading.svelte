<script lang="ts">
  import type { Snippet } from 'svelte'

  let { title, children }: { title: string; children: Snippet } = $props()
</script>

<div>
  <!-- The button that led here is gone, so the keyboard starts from the new step's top. -->
  <h1 tabindex="-1" {@attach (heading) => heading.focus()}>{title}</h1>
  <p class="dim">{@render children()}</p>
</div>
