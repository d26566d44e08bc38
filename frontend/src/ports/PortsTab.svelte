<script lang="ts">
  import type { Sandbox } from '../api/types'
  import PortRow from './PortRow.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()
</script>

{#if sandbox.ports.length}
  <ul class="card" aria-label="Servers">
    {#each sandbox.ports as port (port.port)}<PortRow sandbox={sandbox.name} {port} />{/each}
  </ul>
  <p class="dim">
    Only this computer can reach them. A page from here is the agent’s code: it runs in your browser, outside
    the sandbox’s network rules.
  </p>
{:else}
  <div class="empty">
    <b>{sandbox.state === 'running' ? 'No server is listening' : 'This sandbox is not running'}</b>
    <p class="dim">
      A server that starts inside, such as with <code>npm run dev</code>, shows here and answers on this
      computer’s localhost.
    </p>
  </div>
{/if}

<style>
  ul {
    padding: 0;
  }
</style>
