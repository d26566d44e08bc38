<!-- @component Says that the remote which is shown takes no calls, and why. -->
<script lang="ts">
  import { service } from '../api/service.svelte'
  import type { Remote } from '../api/types'
  import { settingsHref } from '../settings/address'
  import Prose from '../ui/Prose.svelte'
  import TryNow from './TryNow.svelte'

  let { remote }: { remote: Remote } = $props()

  const headlines = $derived({
    connecting: `Connecting to ${remote.name}.`,
    unreachable: `${remote.name} is unreachable.`,
    refused: `${remote.name} cannot be used.`,
  })
</script>

{#if remote.state !== 'connected' && service.connected}
  <section class={['row', remote.state === 'refused' ? 'bad' : 'warn']} aria-label="Remote">
    <p class="grow" role="alert"><b>{headlines[remote.state]}</b> <Prose text={remote.reason ?? ''} /></p>
    {#if remote.state === 'refused' && service.whole?.settings.setUp}
      <a class="button" href={settingsHref('Remotes')}>Fix in Settings</a>
    {:else}
      <TryNow {remote} />
    {/if}
  </section>
{/if}

<style>
  section {
    position: sticky;
    z-index: 1;
    top: 0;
    padding: 8px 20px;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
</style>
