<script lang="ts">
  import { api } from '../api/client'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'
  import { router } from '../lib/router.svelte'
  import Confirm from '../ui/Confirm.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const host = $derived(sandbox.isolation === 'host')

  async function remove() {
    const { name } = sandbox
    await api.removeSandbox(name)
    await service.until(({ sandboxes }) => sandboxes.every((other) => other.name !== name))
    router.replace('#/')
  }
</script>

<div>
  <Confirm opener="Remove sandbox…" title="Remove {sandbox.name}?" verb="Remove" action={remove}>
    <p>
      Its programs end{host ? '' : ', and its home folder and all that was installed in it are deleted'}. This
      cannot be undone.
    </p>
    <p>Shared folders stay on this computer as they are.</p>
  </Confirm>
</div>
