<!-- @component A server's checks and image, while it is new or something fails. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import type { State } from '../api/types'
  import Checks from '../setup/Checks.svelte'
  import ImageSetup from '../setup/ImageSetup.svelte'
  import { Readiness } from '../setup/readiness.svelte'

  let { app, fresh }: { app: State; fresh: boolean } = $props()

  const client = getClient()
  const readiness = new Readiness(client)
  let failed = $state(false)

  // Once shown they stay, so that the end of a fix is seen.
  $effect(() => {
    if (readiness.computer && !readiness.computerReady) failed = true
  })
</script>

{#if fresh || failed}
  <Checks {readiness} />
  {#if readiness.computer && !readiness.engineFails}<ImageSetup {app} {readiness} />{/if}
{/if}
