<script lang="ts">
  import { getClient } from '../api/context'
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { Isolation, State } from '../api/types'
  import EngineSetting from '../engine/EngineSetting.svelte'
  import BaseOnly from '../chat/BaseOnly.svelte'
  import { hostCost } from '../lib/modes'
  import RemoteNotes from '../remotes/RemoteNotes.svelte'
  import BugReport from '../setup/BugReport.svelte'
  import Checks from '../setup/Checks.svelte'
  import ImageSetup from '../setup/ImageSetup.svelte'
  import { Readiness } from '../setup/readiness.svelte'
  import Actions from '../ui/Actions.svelte'
  import Section from '../ui/Section.svelte'
  import Heading from './Heading.svelte'

  let { app, back, next }: { app: State; back: () => void; next: (isolation: Isolation) => void } = $props()

  const client = getClient()
  const readiness = new Readiness(client)
</script>

<Heading title="Getting {shownMachine.title} ready">
  Once only. Afterwards sandboxes start in a moment, also offline.
</Heading>
{#if service.remote}<RemoteNotes remote={service.remote} />{/if}
<EngineSetting changed={() => readiness.checkAnew()} />
<Checks {readiness} />
{#if readiness.engineFails}
  {#if app.service.hostIsolation}
    <Section title="If you cannot run containers">
      <p>
        {hostCost} You get a shell, the built-in agent and the tools for outside agents, and every command asks
        by default.
      </p>
      <div><button class="danger" onclick={() => next('host')}>Continue without isolation</button></div>
    </Section>
  {/if}
  {#if !shownMachine.remote}<BugReport />{/if}
{:else if readiness.computer}
  <ImageSetup {app} {readiness} />
  <BaseOnly disabled={readiness.job?.state === 'running'} />
{/if}
<Actions>
  <button onclick={back}>Back</button>
  <span class="grow"></span>
  {#if readiness.computerReady && !readiness.imageReady}
    <button class="quiet" onclick={() => next('container')}>Get the image later</button>
  {/if}
  <button
    class="primary"
    disabled={!readiness.computerReady || !readiness.imageReady || readiness.fixing}
    onclick={() => next('container')}
  >
    Continue
  </button>
</Actions>
