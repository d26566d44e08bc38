<script lang="ts">
  import Agents from '../agents/Agents.svelte'
  import { localClient } from '../api/client'
  import { getClient } from '../api/context'
  import { bridge } from '../api/desktop'
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { State } from '../api/types'
  import DesktopSettings from '../desktop/DesktopSettings.svelte'
  import EngineSetting from '../engine/EngineSetting.svelte'
  import { modeHints, modes, stricter } from '../lib/modes'
  import MCPServers from '../mcpservers/MCPServers.svelte'
  import HostRules from '../network/HostRules.svelte'
  import Devices from '../remotes/Devices.svelte'
  import Remotes from '../remotes/Remotes.svelte'
  import Rules from '../rules/Rules.svelte'
  import BugReport from '../setup/BugReport.svelte'
  import Checks from '../setup/Checks.svelte'
  import ImageSetup from '../setup/ImageSetup.svelte'
  import { Readiness } from '../setup/readiness.svelte'
  import QuitCleaning from '../storage/QuitCleaning.svelte'
  import Chapters from '../ui/Chapters.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import ModeSetting from '../ui/ModeSetting.svelte'
  import Section from '../ui/Section.svelte'
  import AgentKey from './AgentKey.svelte'
  import QuitEffects from './QuitEffects.svelte'

  let { app }: { app: State } = $props()

  const client = getClient()
  const readiness = new Readiness(client)
  const inEffect = $derived(stricter(app.settings.approval, service.whole?.settings.approval))
</script>

<h1>Settings{shownMachine.remote ? ` on ${shownMachine.remote}` : ''}</h1>
<Chapters
  chapters={{
    Remotes: remotes,
    Agents: agents,
    Commands: commands,
    Network: network,
    Computer: computer,
    App: !shownMachine.remote && paddock,
  }}
/>

{#snippet remotes()}
  <Remotes />
  {#if !shownMachine.remote}<Devices {app} />{/if}
{/snippet}

{#snippet agents()}
  <AgentKey agents={app.agents} />
  <Agents {app} />
  <MCPServers />
{/snippet}

{#snippet commands()}
  <Section title="Commands in new containers">
    <ModeSetting
      label="Commands"
      options={modes}
      hints={modeHints}
      mode={app.settings.approval}
      save={(approval) => client.changeSettings({ approval })}
    />
    {#if inEffect !== app.settings.approval}<p class="note">
        Those that you make from this computer start on “{modes.find(({ value }) => value === inEffect)
          ?.label}”, its own stricter setting.
      </p>{/if}
  </Section>
  <Rules />
{/snippet}

{#snippet network()}
  <Section title="Global host rules"><HostRules /></Section>
{/snippet}

{#snippet computer()}
  <EngineSetting changed={() => readiness.checkAnew()} />
  <Checks {readiness} />
  {#if readiness.computer && !readiness.engineFails}<ImageSetup {app} {readiness} />{/if}
  <BugReport />
{/snippet}

{#snippet paddock()}
  {#if bridge}<DesktopSettings {bridge} />{/if}
  <QuitCleaning mode={app.settings.cleanOnQuit} />
  <div class="row">
    <span class="grow dim">Paddock {app.service.version}</span>
    <Confirm opener="Quit Paddock…" title="Quit Paddock?" verb="Quit" action={localClient.quit}>
      <QuitEffects />
    </Confirm>
  </div>
{/snippet}
