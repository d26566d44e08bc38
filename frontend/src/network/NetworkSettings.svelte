<script lang="ts">
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import ModeSetting from '../ui/ModeSetting.svelte'
  import Section from '../ui/Section.svelte'
  import Visible from '../ui/Visible.svelte'
  import HostRules from './HostRules.svelte'
  import LocalPort from './LocalPort.svelte'
  import { netHints, netModes } from './modes'
  import SSHAgent from './SSHAgent.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
</script>

<Section title="Network">
  <ModeSetting
    label="Network"
    options={netModes}
    hints={netHints}
    mode={sandbox.net}
    save={(net) => client.changeSandbox(sandbox.name, { net })}
  />
  {#if sandbox.netProblem && sandbox.net !== 'none'}
    <div class="note warn" role="alert">
      <p>
        <b>Only programs that use <code>HTTPS_PROXY</code> can reach a host.</b> Paddock could not redirect the
        other connections. Stop the sandbox and start it to try again.
      </p>
      <p><Visible text={sandbox.netProblem} /></p>
    </div>
  {/if}
  <SSHAgent {sandbox} />
</Section>
<Section title="Host rules">
  {#if sandbox.net === 'none'}<p class="note warn">
      The network is off, so no rule lets anything through.
    </p>{/if}
  <HostRules {sandbox} />
  <LocalPort sandbox={sandbox.name} />
</Section>
