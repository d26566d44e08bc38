<script lang="ts">
  import { localClient } from '../api/client'
  import OnMachine from '../api/OnMachine.svelte'
  import { local, shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { Isolation, State } from '../api/types'
  import BuiltInStep from '../chat/BuiltInStep.svelte'
  import { setUp } from '../chat/setup.svelte'
  import NewSandbox from '../create/NewSandbox.svelte'
  import Side from '../frame/Side.svelte'
  import { count } from '../lib/format'
  import { forget, remember } from '../lib/remember'
  import { pageHref, sandboxHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import { Task } from '../lib/task.svelte'
  import RemoteBanner from '../remotes/RemoteBanner.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import AgentStep from './AgentStep.svelte'
  import CommandsStep from './CommandsStep.svelte'
  import ComputerStep from './ComputerStep.svelte'
  import Heading from './Heading.svelte'
  import MachineStep from './MachineStep.svelte'

  let { app, whole }: { app: State; whole: State } = $props()

  const steps = $derived([
    'Where agents run',
    shownMachine.remote ?? 'This computer',
    'Your agent',
    'Commands',
    'First folder',
  ])
  const wizard = remember('wizard', { step: 0, isolation: 'container' as Isolation })
  const { step, isolation } = $derived(wizard)
  const finishing = new Task()

  const back = () => wizard.step--
  const next = () => wizard.step++

  function leaveComputer(chosen: Isolation) {
    wizard.isolation = chosen
    next()
  }

  function finish(href: string) {
    router.replace(href)
    return finishing.run(async () => {
      await localClient.changeSettings({ setUp: true })
      await service.until(local, ({ settings }) => settings.setUp)
      forget('wizard')
    })
  }
</script>

<Side label="Set-up">
  <b class="title">Set up Paddock</b>
  <ol class="grow">
    {#each steps as title, index (index)}
      <li class="item dim" aria-current={index === step ? 'step' : undefined}>
        {index < step ? '✓ ' : ''}{title}
      </li>
    {/each}
  </ol>
  <!-- The command line can make sandboxes before the window is ever opened. -->
  {#if whole.approvals.length}<p class="note warn">
      {count(whole.approvals.length, 'request')} to answer
    </p>{/if}
  {#if whole.sandboxes.length && step < steps.length - 1}<button onclick={() => finish(pageHref())}>
      Go to your sandboxes
    </button>{/if}
</Side>
<main class="scroll">
  {#if service.remote && step}<RemoteBanner remote={service.remote} />{/if}
  <div class="page">
    {#if step === 0}
      <MachineStep {next} />
    {:else}
      {#key shownMachine.location}
        <OnMachine location={shownMachine.location}>
          {#if step === 1}
            <ComputerStep {app} {back} next={leaveComputer} />
          {:else if step === 2 && setUp.builtIn}
            <BuiltInStep {back} {next} />
          {:else if step === 2}
            <AgentStep {app} {isolation} {back} {next} />
          {:else if step === 3}
            <CommandsStep {app} {isolation} {back} {next} />
          {:else}
            <Heading title="Your first sandbox">Choose a folder for the agent to work in.</Heading>
            <NewSandbox {app} {isolation} created={(name) => finish(sandboxHref(name))}>
              {#snippet actions()}
                <button type="button" onclick={back}>Back</button>
                <button type="button" onclick={() => finish(pageHref())}>Skip</button>
              {/snippet}
            </NewSandbox>
          {/if}
        </OnMachine>
      {/key}
    {/if}
    <ProblemNote problem={finishing.problem} />
  </div>
</main>

<style>
  .title {
    margin: 4px 8px 14px;
    font-size: 15px;
  }
</style>
