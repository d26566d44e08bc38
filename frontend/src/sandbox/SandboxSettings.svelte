<script lang="ts">
  import SandboxAgent from '../agents/SandboxAgent.svelte'
  import { getClient } from '../api/context'
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { Sandbox, State } from '../api/types'
  import ContainersSettings from '../containers/ContainersSettings.svelte'
  import { notOnCluster } from '../containers/words'
  import { hostCost, modeHints, modes } from '../lib/modes'
  import MCPServers from '../mcpservers/MCPServers.svelte'
  import NetworkSettings from '../network/NetworkSettings.svelte'
  import BrowserSettings from '../project/BrowserSettings.svelte'
  import SetupSettings from '../project/SetupSettings.svelte'
  import Rules from '../rules/Rules.svelte'
  import RemoveSandbox from '../shares/RemoveSandbox.svelte'
  import SharedFolders from '../shares/SharedFolders.svelte'
  import LifetimeSettings from '../storage/LifetimeSettings.svelte'
  import Chapters from '../ui/Chapters.svelte'
  import CopyBlock from '../ui/CopyBlock.svelte'
  import ModeSetting from '../ui/ModeSetting.svelte'
  import Section from '../ui/Section.svelte'
  import SwitchSetting from '../ui/SwitchSetting.svelte'
  import Caps from './Caps.svelte'
  import DiskUse from './DiskUse.svelte'
  import { mcpCommand, mcpJSON } from './mcp'
  import SandboxImage from './SandboxImage.svelte'

  let { app, sandbox }: { app: State; sandbox: Sandbox } = $props()

  const client = getClient()
  const host = $derived(sandbox.isolation === 'host')
  // The client runs here, wherever the sandbox does.
  const install = $derived((service.whole ?? app).service)
</script>

{#if host}<p class="note bad">{hostCost}</p>{/if}
<Chapters
  chapters={{
    Resources: !host && resources,
    Commands: commands,
    Network: !host && network,
    Folders: folders,
    Agent: agent,
    Software: software,
    Lifetime: lifetime,
  }}
/>

{#snippet resources()}
  <Caps {sandbox} />
  {#if sandbox.diskUsed !== undefined}<DiskUse {sandbox} />{/if}
{/snippet}

{#snippet commands()}
  <Section title="Commands">
    <ModeSetting
      label="Commands"
      options={modes}
      hints={modeHints}
      mode={sandbox.approval}
      save={(approval) => client.changeSandbox(sandbox.name, { approval })}
    />
    <SwitchSetting
      label="Unattended"
      on={!!sandbox.unattended}
      save={(unattended) => client.changeSandbox(sandbox.name, { unattended })}
    >
      Whatever would wait for your answer is denied at once: a command, a new host or a web page. The agent is
      told why, and the Activity tab lists each denial. A change to git’s hooks is set aside until you answer.
    </SwitchSetting>
  </Section>
  <Rules sandbox={sandbox.name} host={sandbox.isolation === 'host'} />
{/snippet}

{#snippet network()}<NetworkSettings {sandbox} />{/snippet}

{#snippet folders()}
  <SharedFolders {app} {sandbox} />
  <Section title="When a checkpoint cannot be stored">
    <SwitchSetting
      label="Go on without undo"
      on={!!sandbox.unprotected}
      save={(unprotected) => client.changeSandbox(sandbox.name, { unprotected })}
    >
      If the disk is full, a folder is too large or a file cannot be read, the sandbox waits for your answer.
      With this on it does not ask, and what it changes then may be lost for good.
    </SwitchSetting>
  </Section>
{/snippet}

{#snippet agent()}
  <SandboxAgent {app} {sandbox} />
  {#if !host}<MCPServers sandbox={sandbox.name} />{/if}
  <Section title="Use it from an MCP client">
    <p class="dim">
      An agent outside Paddock gets this sandbox’s tools, behind the same rules and approvals.
    </p>
    <CopyBlock label="Claude Code command" text={mcpCommand(install, sandbox.name, shownMachine.remote)} />
    <CopyBlock label="JSON for other clients" text={mcpJSON(install, sandbox.name, shownMachine.remote)} />
  </Section>
{/snippet}

{#snippet software()}
  <SetupSettings {sandbox} />
  {#if !host}
    {#if !app.service.cluster || sandbox.browser}<BrowserSettings {app} {sandbox} />{/if}
    {#if app.service.cluster}
      <Section title="On a cluster">
        <p class="dim">
          Only the home and the folders outlast a stop, so the set-up runs again at each start, and a browser
          is chosen as a sandbox is made. {notOnCluster}
        </p>
      </Section>
    {:else}
      <ContainersSettings {app} {sandbox} />
    {/if}
    <SandboxImage {sandbox} />
  {/if}
{/snippet}

{#snippet lifetime()}
  <LifetimeSettings {sandbox} />
  <RemoveSandbox {sandbox} />
{/snippet}
