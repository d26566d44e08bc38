<script lang="ts">
  import { api } from '../api/client'
  import { place } from '../api/place.svelte'
  import type { Sandbox } from '../api/types'
  import SwitchSetting from '../ui/SwitchSetting.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()
</script>

<SwitchSetting
  label="Use my SSH agent{place.remote ? ` on ${place.remote}` : ''}"
  on={sandbox.sshAgent}
  save={(sshAgent) => api.changeSandbox(sandbox.name, { sshAgent })}
>
  The sandbox can then sign in as you, with every key in the agent, at any host that it may reach. It cannot
  read the keys. Programs that start from now on get it, and turning it off ends it at once.
</SwitchSetting>
