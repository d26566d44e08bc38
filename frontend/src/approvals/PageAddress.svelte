<!-- @component A web address to the letter, under the host that a browser would take it to. -->
<script lang="ts">
  import { webAddress } from '../ports/address'
  import Exact from '../ui/Exact.svelte'

  let { address }: { address: string } = $props()

  const page = $derived(webAddress(address))
</script>

{#if page}
  <p class="row" role="group" aria-label="Host">
    <code>{page.host}</code>
    {#if page.protocol === 'http:' && page.hostname !== 'localhost'}<span class="tag warn">
        Not encrypted
      </span>{/if}
  </p>
{/if}
<div class="well"><Exact label="Address" text={address} /></div>

<style>
  /* Compact, so that a usual login's address fits whole. */
  .well :global(pre) {
    font-size: 12px;
    word-break: break-all;
  }
  code {
    font-size: 15px;
    font-weight: 700;
  }
</style>
