<script lang="ts">
  import { getClient } from '../api/context'
  import { shownMachine } from '../api/shown.svelte'
  import type { Sandbox } from '../api/types'
  import SwitchSetting from '../ui/SwitchSetting.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
</script>

<SwitchSetting
  label="Use my SSH agent{shownMachine.remote ? ` on ${shownMachine.remote}` : ''}"
  on={sandbox.sshAgent}
  save={(sshAgent) => client.changeSandbox(sandbox.name, { sshAgent })}
>
  The sandbox can then sign in as you, with every key in the agent, at any host that it may reach. It cannot
  read the keys. Programs that start from now on get it, and turning it off ends it at once.
</SwitchSetting>
