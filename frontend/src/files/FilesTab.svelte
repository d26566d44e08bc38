<script lang="ts">
  import type { Sandbox, State } from '../api/types'
  import { whyNotRunning } from '../lib/status'
  import Browser from './Browser.svelte'

  let { app, sandbox }: { app: State; sandbox: Sandbox } = $props()

  const name = $derived(sandbox.name)
</script>

{#if sandbox.state === 'running'}
  {#key name}<Browser {sandbox} userHome={app.service.userHome} />{/key}
{:else}
  <div class="empty">
    <p class="dim">{whyNotRunning(sandbox, 'browse its files')}</p>
  </div>
{/if}
