<script lang="ts">
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import { pageHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import { ephemeralHint } from './words'

  let { sandbox }: { sandbox: string } = $props()

  const client = getClient()

  async function stop() {
    const { name, removed } = await client.stop(sandbox)
    if (!removed) return
    await service.until(client.location, ({ sandboxes }) => sandboxes.every((other) => other.name !== name))
    if (router.route.page === 'sandbox' && router.route.name === name) router.replace(pageHref())
  }
</script>

<Confirm opener="Stop…" title="Stop and remove {sandbox}?" verb="Stop and remove" action={stop}>
  <p>It is ephemeral. {ephemeralHint}</p>
  <p>Shared folders stay on this computer as they are.</p>
</Confirm>
