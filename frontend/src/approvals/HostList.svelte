<!-- @component The hosts that wait on a card. Of several, some can be left out of the answer. -->
<script lang="ts">
  import type { Approval } from '../api/types'
  import Exact from '../ui/Exact.svelte'
  import { chooseHost, chosenHosts } from './left-out'

  let { approval }: { approval: Approval } = $props()

  const hosts = $derived(approval.hosts ?? [])
  const chosen = $derived(chosenHosts(approval))
</script>

{#if hosts.length === 1 && chosen.length === 1}
  <Exact label="Host" text={approval.subject} />
{:else}
  <!-- It never scrolls by itself, so that no ticked host is out of sight. -->
  <div class="row wrap" role="group" aria-label="Hosts">
    {#each hosts as host (host)}
      <label class="row">
        <input
          type="checkbox"
          bind:checked={() => chosen.includes(host), (on) => chooseHost(approval, host, on)}
        />
        <code>{host}</code>
      </label>
    {/each}
  </div>
{/if}

<style>
  div {
    gap: 2px 20px;
  }
  label {
    gap: 6px;
    cursor: pointer;
  }
  code {
    font-size: 13px;
  }
</style>
