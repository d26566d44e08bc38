<script lang="ts">
  import { bridge } from './api/desktop'
  import { service } from './api/service.svelte'
  import Desktop from './desktop/Desktop.svelte'
  import Disconnected from './frame/Disconnected.svelte'
  import Main from './frame/Main.svelte'
  import OfflineBanner from './frame/OfflineBanner.svelte'
  import RecoveryBanner from './frame/RecoveryBanner.svelte'
  import Palette from './palette/Palette.svelte'
  import Wizard from './wizard/Wizard.svelte'

  const app = $derived(service.state)
  const waiting = $derived(service.connected ? (service.whole?.approvals.length ?? 0) : 0)
</script>

<svelte:head><title>{waiting ? `(${waiting}) Paddock` : 'Paddock'}</title></svelte:head>

{#if !app || !service.whole || service.status === 'quit'}
  <Disconnected />
{:else}
  <OfflineBanner />
  {#if service.whole.service.recovery}<RecoveryBanner report={service.whole.service.recovery} />{/if}
  <div>
    {#if service.whole.settings.setUp}<Main {app} whole={service.whole} />{:else}<Wizard
        {app}
        whole={service.whole}
      />{/if}
  </div>
  {#if service.whole.settings.setUp}<Palette whole={service.whole} />{/if}
{/if}
{#if bridge}<Desktop {bridge} />{/if}

<style>
  div {
    display: flex;
    flex: 1;
    min-height: 0;
  }
</style>
