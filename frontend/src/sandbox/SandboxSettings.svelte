<script lang="ts">
  import { api } from '../api/client'
  import { service } from '../api/service.svelte'
  import type { Sandbox, State } from '../api/types'
  import { tilde } from '../lib/format'
  import { hostCost } from '../lib/modes'
  import { router } from '../lib/router.svelte'
  import Rules from '../rules/Rules.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import CopyBlock from '../ui/CopyBlock.svelte'
  import ModeSetting from '../ui/ModeSetting.svelte'
  import Section from '../ui/Section.svelte'
  import Caps from './Caps.svelte'
  import { mcpCommand, mcpJSON } from './mcp'

  let { app, sandbox }: { app: State; sandbox: Sandbox } = $props()

  const host = $derived(sandbox.isolation === 'host')

  async function remove() {
    const { name } = sandbox
    await api.removeSandbox(name)
    await service.until(({ sandboxes }) => sandboxes.every((other) => other.name !== name))
    router.replace('#/')
  }
</script>

{#if host}<p class="note bad">{hostCost}</p>{/if}
<Section title="Commands">
  <ModeSetting mode={sandbox.approval} save={(approval) => api.changeSandbox(sandbox.name, { approval })} />
</Section>
<Rules sandbox={sandbox.name} />
<Section title="Folders">
  {#each sandbox.folders as folder (folder.path)}
    <div class="row">
      <code class="grow">{tilde(folder.path, app.service.userHome)}</code><span class="tag">
        {folder.mode === 'ro' ? 'Read-only' : 'Live'}
      </span>
    </div>
  {/each}
</Section>
{#if !host}<Section title="Caps"><Caps limits={sandbox.limits} /></Section>{/if}
<Section title="Use it from an MCP client">
  <p class="dim">An agent outside Paddock gets this sandbox’s tools, behind the same rules and approvals.</p>
  <CopyBlock label="Claude Code command" text={mcpCommand(app.service, sandbox.name)} />
  <CopyBlock label="JSON for other clients" text={mcpJSON(app.service, sandbox.name)} />
</Section>
<div>
  <Confirm opener="Remove sandbox…" title="Remove {sandbox.name}?" verb="Remove" action={remove}>
    <p>
      Its programs end{host ? '' : ', and its home folder and all that was installed in it are deleted'}. This
      cannot be undone.
    </p>
    <p>Shared folders stay on this computer as they are.</p>
  </Confirm>
</div>
