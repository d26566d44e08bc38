<script lang="ts">
  import type { Sandbox, State } from '../api/types'
  import Browser from './Browser.svelte'

  let { app, sandbox }: { app: State; sandbox: Sandbox } = $props()

  const name = $derived(sandbox.name)
</script>

{#if sandbox.state === 'running'}
  {#key name}<Browser {sandbox} userHome={app.service.userHome} />{/key}
{:else}
  <div class="empty">
    <p class="dim">
      {sandbox.state === 'preparing'
        ? 'Getting the sandbox ready…'
        : 'This sandbox is not running. Start it to browse its files.'}
    </p>
  </div>
{/if}
