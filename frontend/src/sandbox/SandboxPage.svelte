<script lang="ts">
  import ActivityList from '../activity/ActivityList.svelte'
  import type { Sandbox, State } from '../api/types'
  import ApprovalCard from '../approvals/ApprovalCard.svelte'
  import { openFirst } from '../approvals/collapsed'
  import Unopened from '../approvals/Unopened.svelte'
  import ChangesTab from '../changes/ChangesTab.svelte'
  import AgentSwitch from '../chat/AgentSwitch.svelte'
  import { builtIn } from '../chat/calls'
  import ChatPane from '../chat/ChatPane.svelte'
  import { chatMemoryOf, showsChat } from '../chat/memory.svelte'
  import FilesTab from '../files/FilesTab.svelte'
  import AgentAccess from '../keys/AgentAccess.svelte'
  import { count } from '../lib/format'
  import { pageHref, sandboxHref, tabs as allTabs, type Tab } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import PortsTab from '../ports/PortsTab.svelte'
  import { isNews } from '../project/setup'
  import SetupPane from '../project/SetupPane.svelte'
  import JobProgress from '../setup/JobProgress.svelte'
  import Shells from '../terminal/Shells.svelte'
  import TerminalView from '../terminal/TerminalView.svelte'
  import Section from '../ui/Section.svelte'
  import DiskUse from './DiskUse.svelte'
  import Header from './Header.svelte'
  import SandboxSettings from './SandboxSettings.svelte'
  import Tabs from './Tabs.svelte'

  let { app, sandbox, wanted }: { app: State; sandbox: Sandbox; wanted?: Tab } = $props()

  let tabList = $state<Tabs>()
  const lacks: Partial<Record<Tab, boolean>> = $derived({
    ports: sandbox.isolation === 'host',
  })
  const tabs = $derived(allTabs.filter((tab) => !lacks[tab]))
  const first: Tab = $derived(sandbox.agent === 'shell' && !sandbox.builtIn ? 'terminal' : 'agent')
  const tab = $derived(tabs.find((tab) => tab === wanted) ?? first)
  const memory = $derived(chatMemoryOf(sandbox))
  const inChat = $derived(tab === 'agent' && sandbox.state !== 'preparing' && showsChat(sandbox, memory))
  let requestsInChat = $state.raw<string[]>([])
  const agentHeld = $derived(tab === 'agent' && sandbox.state === 'running' && !!sandbox.setup?.holdsAgent)
  const inTerminal = $derived(
    (tab === 'agent' || tab === 'terminal') && !inChat && !agentHeld && sandbox.state === 'running',
  )
  const agent = $derived(app.agents.find(({ id }) => id === sandbox.agent))
  const jobs = $derived(app.jobs.filter((job) => job.sandbox === sandbox.name))
  const job = $derived(jobs.findLast(({ transfer }) => !transfer))
  const transfer = $derived(jobs.find(({ transfer }) => transfer))
  const waiting = $derived(app.approvals.filter((approval) => approval.sandbox === sandbox.name))
  const apart = $derived(openFirst(waiting.filter(({ id }) => !requestsInChat.includes(id))))

  function leaveTerminal() {
    const card = document.querySelector<HTMLElement>('[data-approval]')
    if (card) card.focus()
    else tabList?.focus()
  }
</script>

<Header {sandbox} agent={sandbox.builtIn ? builtIn.title : (agent?.title ?? sandbox.agent)} />
<Tabs
  bind:this={tabList}
  {tabs}
  current={tab}
  counts={{ changes: sandbox.task?.files ?? sandbox.history.changed, ports: sandbox.ports.length }}
  hint={inTerminal ? 'F6 leaves the terminal' : ''}
  choose={(tab) => router.replace(sandboxHref(sandbox.name, tab))}
/>
<div id="panel" role="tabpanel" aria-labelledby="tab-{tab}">
  {#if tab === 'agent' && sandbox.agent !== 'shell'}<AgentSwitch
      title={agent?.title ?? sandbox.agent}
      {memory}
    />{/if}
  {#if (tab === 'agent' || tab === 'terminal') && isNews(sandbox.setup)}
    <SetupPane {sandbox} setup={sandbox.setup} alone={agentHeld} />
  {/if}
  {#key tab}
    {#if agentHeld}
      <!-- The set-up has the agent's place. -->
    {:else if inChat}
      <ChatPane {sandbox} {memory} {waiting} showsRequests={(shown) => (requestsInChat = shown)} />
    {:else if tab === 'activity'}
      <div class="scroll"><div class="col inset"><ActivityList {app} sandbox={sandbox.name} /></div></div>
    {:else if tab === 'changes'}
      <ChangesTab {app} {sandbox} />
    {:else if tab === 'files'}
      <FilesTab {app} {sandbox} />
    {:else if tab === 'ports'}
      <div class="scroll"><div class="col inset"><PortsTab {sandbox} /></div></div>
    {:else if tab === 'settings'}
      <div class="scroll"><div class="col inset"><SandboxSettings {app} {sandbox} /></div></div>
    {:else if sandbox.history.unprotected && (sandbox.pausedBy ?? 'unprotected') === 'unprotected'}
      <div class="empty">
        <p class="dim">Nothing runs in this sandbox for now, since what it changes could not be undone.</p>
      </div>
    {:else if sandbox.state === 'paused'}
      <div class="scroll"><div class="inset"><DiskUse {sandbox} /></div></div>
    {:else if sandbox.state === 'running' || sandbox.state === 'unreachable'}
      {#if tab === 'agent' && agent}<AgentAccess {app} {agent} sandbox={sandbox.name} />{/if}
      {#if tab === 'agent'}
        <TerminalView {sandbox} which="agent" leave={leaveTerminal} />
      {:else}
        <Shells {sandbox} leave={leaveTerminal} />
      {/if}
    {:else if sandbox.state === 'preparing' && job}
      <div class="scroll">
        <div class="inset"><Section title="Preparing the image"><JobProgress {job} /></Section></div>
      </div>
    {:else}
      <div class="empty">
        <p class="dim">
          {sandbox.state === 'preparing'
            ? 'Getting the sandbox ready…'
            : 'This sandbox is not running. Start it to carry on with the same files.'}
        </p>
      </div>
    {/if}
  {/key}
</div>
{#if transfer}<div class="waiting">
    <div class="card col" role="group" aria-label="Transfer"><JobProgress job={transfer} /></div>
  </div>{/if}
<div class="waiting"><Unopened /></div>
{#if apart[0]}
  <div class="waiting col tight">
    {#if apart.length > 1}<a href={pageHref('approvals')}>
        {count(apart.length - 1, 'more request')} after this one
      </a>{/if}
    {#if inChat && (apart[0].call ? apart[0].call.conversation !== memory.conversation : apart[0].kind === 'command')}
      <b>Not from this conversation</b>
    {/if}
    {#key apart[0].id}<ApprovalCard approval={apart[0]} host={sandbox.isolation === 'host'} />{/key}
  </div>
{/if}

<style>
  #panel {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow: hidden;
  }
  .inset {
    max-width: 900px;
    padding: 16px 20px;
  }
  .waiting {
    flex: none;
    max-height: 72%;
    padding: 2px 16px 12px;
    overflow-y: auto;
  }
  .waiting:empty {
    display: none;
  }
</style>
