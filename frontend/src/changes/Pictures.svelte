<!-- @component An image before and after. In an img, and from a data address, not even an SVG can act as a page. -->
<script lang="ts">
  import { fileSize } from '../files/size'
  import type { FileSide } from './calls'

  let { before, after }: { before?: FileSide; after?: FileSide } = $props()

  const sides = $derived(Object.entries({ Before: before, After: after }))
</script>

<div class="pictures">
  {#each sides as [name, side] (name)}
    {#if side}
      {#key side.image}
        {let broken = $state(false)}
        {let width = $state(0)}
        {let height = $state(0)}
        <figure class="col tight grow">
          <figcaption class="small dim">
            {name} · {#if width}{width} × {height} ·{/if}
            {fileSize(side.size)}
          </figcaption>
          {#if side.image && !broken}
            <img
              src="data:{side.mediaType};base64,{side.image}"
              alt={name}
              draggable="false"
              bind:naturalWidth={width}
              bind:naturalHeight={height}
              onerror={() => (broken = true)}
            />
          {:else}<p class="dim">It cannot be shown as an image.</p>{/if}
        </figure>
      {/key}
    {/if}
  {/each}
</div>

<style>
  .pictures {
    display: flex;
    gap: 14px;
    min-height: 0;
    padding: 10px 14px;
  }
  /* An SVG's text follows. */
  .pictures:not(:last-child) {
    max-height: 45%;
  }
  img {
    align-self: start;
    max-width: 100%;
    min-height: 0;
    outline: 1px solid var(--line);
    background: repeating-conic-gradient(#ddd 0 25%, #fff 0 50%) 0 0 / 16px 16px;
    object-fit: contain;
  }
</style>
