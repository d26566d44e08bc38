<!-- @component The entries that an upload or a download went without, and why. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import Visible from '../ui/Visible.svelte'

  interface Props {
    title: string
    entries: { path: string; reason?: string }[]
    children: Snippet
  }
  let { title, entries, children }: Props = $props()

  const mostShown = 500
</script>

<div class="note warn row" role="alert">
  <div class="grow">
    <b>{title}</b>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
    <ul tabindex="0">
      {#each entries.slice(0, mostShown) as { path, reason }, index (index)}
        <li>
          <span class="mono"><Visible text={path} /></span>{#if reason}: <Visible text={reason} />{/if}
        </li>
      {/each}
      {#if entries.length > mostShown}<li>and {entries.length - mostShown} more</li>{/if}
    </ul>
  </div>
  {@render children()}
</div>

<style>
  ul {
    max-height: 80px;
    overflow-y: auto;
    overflow-wrap: anywhere;
  }
</style>
