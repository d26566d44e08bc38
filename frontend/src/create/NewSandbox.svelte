<script lang="ts">
  import { untrack, type Snippet } from 'svelte'
  import BringChoices from '../agents/BringChoices.svelte'
  import { bringAtStart, type DotfileKind } from '../agents/calls'
  import { getClient } from '../api/context'
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { Isolation, Machine, Sandbox, State } from '../api/types'
  import { builtIn } from '../chat/calls'
  import { setUp } from '../chat/setup.svelte'
  import ContainersField from '../containers/ContainersField.svelte'
  import { takeOffered } from '../desktop/offered.svelte'
  import type { Engine } from '../engine/calls'
  import EngineField from '../engine/EngineField.svelte'
  import { bytes, bytesOf, count } from '../lib/format'
  import { hostCost, modeHints, modes, stricter } from '../lib/modes'
  import { Loaded, Task } from '../lib/task.svelte'
  import { netHints, netModes } from '../network/modes'
  import BrowserField from '../project/BrowserField.svelte'
  import { projectApi, type ProjectChoice } from '../project/calls'
  import ProjectQuestion from '../project/ProjectQuestion.svelte'
  import SetupField from '../project/SetupField.svelte'
  import JobProgress from '../setup/JobProgress.svelte'
  import LifetimeFields from '../storage/LifetimeFields.svelte'
  import SavedImages from '../storage/SavedImages.svelte'
  import Actions from '../ui/Actions.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import { Draft } from './draft.svelte'
  import Folders from './Folders.svelte'
  import { cpuRange, diskRange, memoryRange, nameFault, suggestName } from './form'
  import Slider from './Slider.svelte'

  interface Props {
    app: State
    isolation?: Isolation
    draft?: Draft
    created: (name: string, at: string) => unknown
    actions: Snippet
  }
  let {
    app,
    isolation: initialIsolation = 'container',
    draft = new Draft(),
    created,
    actions,
  }: Props = $props()

  const client = getClient()
  const isolations: { value: Isolation; label: string }[] = [
    { value: 'container', label: 'Container' },
    { value: 'host', label: 'No isolation' },
  ]
  const machine = new Loaded<Machine>()
  const creating = new Task()
  untrack(() => draft.moveTo(client))

  let isolation = $state(untrack(() => initialIsolation))
  let shareDeps = $state(false)
  let containers = $state(false)
  let choice = $state<ProjectChoice>()
  let typedName = $state<string>()
  let brought = $state<DotfileKind[]>([])
  let image = $state('')
  let setup = $state('')
  let engine = $state<Engine>()
  let lifetime = $state({ ephemeral: false, idle: '' })
  // Once sent, the name is among the taken ones, and must neither move on nor read as a clash.
  let sentName = $state<string>()

  const host = $derived(isolation === 'host')
  const folders = $derived(draft.folders)
  const asked = $derived(host ? undefined : choice?.settings)
  const taken = $derived(app.sandboxes.map(({ name }) => name).filter((name) => name !== sentName))
  const name = $derived(typedName ?? suggestName(folders[0]?.path ?? draft.typedFolder.trim(), taken))
  const fault = $derived(nameFault(name, taken))
  const agents = $derived(app.agents.filter(({ id }) => !host || id === 'shell'))
  const job = $derived(app.jobs.findLast((job) => job.sandbox === name && job.state === 'running'))

  // Each of these follows its default until the person overrides it.
  const defaultAgent = $derived((agents.find(({ id }) => id !== 'shell') ?? agents[0])?.id ?? 'shell')
  const defaultMode = $derived(
    host
      ? 'approval-always'
      : stricter(stricter(app.settings.approval, service.whole?.settings.approval), asked?.approval),
  )
  let agentID = $derived(setUp.builtIn ? builtIn.id : defaultAgent)
  let approval = $derived(defaultMode)
  const defaults = $derived({
    cpus: machine.value ? Math.min(asked?.cpus ?? cpuRange(machine.value).initial, machine.value.cpus) : 0,
    disk: machine.value ? (asked?.disk ?? diskRange(machine.value).initial) : 0,
    memory: machine.value
      ? Math.min(asked?.memory ?? memoryRange(machine.value).initial, machine.value.memory)
      : 0,
    net: asked?.net ?? ('ask' as Sandbox['net']),
    browser: asked?.browser ?? false,
  })
  // One by one, so that a default which stays the same does not undo a choice.
  const {
    cpus: usualCpus,
    disk: usualDisk,
    memory: usualMemory,
    net: usualNet,
    browser: usualBrowser,
  } = $derived(defaults)
  let cpus = $derived(usualCpus)
  let disk = $derived(usualDisk)
  let memory = $derived(usualMemory)
  let net = $derived(usualNet)
  let browser = $derived(usualBrowser)

  const agent = $derived(agents.find(({ id }) => id === agentID))
  const hasSetUp = $derived(!!agent && agent.id !== 'shell')

  const measure = () => machine.load(() => client.machine('container', engine))

  function pickEngine(picked?: Engine) {
    engine = picked
    machine.clear()
    void measure()
  }

  $effect(() => {
    if (!host && service.online && !untrack(() => machine.value)) void measure()
  })

  async function hasQuestion() {
    const offer = await projectApi(draft.projectHolder)
      .offer(draft.projectPath ?? '')
      .catch(() => undefined)
    return offer?.parts.some(({ accepted }) => accepted === undefined)
  }

  function submit(event: SubmitEvent) {
    event.preventDefault()
    return creating.run(async () => {
      draft.addGlob(draft.typedGlob.trim())
      draft.typedGlob = ''
      // What a folder brings with it must be seen before it is shared.
      const facts = await draft.addTyped()
      if (facts?.mainGit || (host && facts?.keyFiles?.length)) return
      if (facts && !host && (await hasQuestion())) return
      sentName = name
      const container = host
        ? {}
        : {
            endpoint: engine,
            cpus,
            memory,
            disk,
            image: image.trim(),
            net,
            hide: draft.hide,
            show: draft.show.length ? draft.show : undefined,
            shareDeps,
            containers,
            browser,
            fromFolder: choice && { ...choice, settings: { ...choice.settings, browser } },
          }
      const sandbox = await client.createSandbox({
        name,
        ...(agentID === builtIn.id ? { builtIn: true } : { agent: agentID }),
        isolation,
        folders,
        approval: approval === defaultMode ? undefined : approval,
        setup,
        ...container,
        ...lifetime,
      })
      if (hasSetUp && brought.length) await bringAtStart(client, sandbox, brought)
      await service.until(client.location, ({ sandboxes }) =>
        sandboxes.some((other) => other.name === sandbox.name),
      )
      await created(sandbox.name, client.location)
    })
  }

  // Also as it grows, or its news would go under the buttons.
  function intoView(element: HTMLElement) {
    const observer = new ResizeObserver(() => element.scrollIntoView({ block: 'nearest' }))
    observer.observe(element)
    return () => observer.disconnect()
  }
</script>

<form class="col grow" aria-label="New sandbox" onsubmit={submit}>
  {#if host}<p class="note bad"><b>Not isolated.</b> {hostCost}</p>{/if}
  <fieldset class="col" disabled={creating.busy}>
    <Folders {draft} {host} {shareDeps} />
    {#if !host}<ProjectQuestion holder={draft.projectHolder} path={draft.projectPath} bind:choice />{/if}
    <Field label="Name" control="name">
      <input
        id="name"
        autocomplete="off"
        spellcheck="false"
        aria-invalid={!!fault}
        aria-describedby={fault && 'name-fault'}
        bind:value={() => name, (text) => (typedName = text)}
      />
      {#if fault}<p id="name-fault" class="danger" role="alert">{fault}</p>{/if}
    </Field>
    <Field label="Agent">
      <Segmented
        label="Agent"
        options={[...agents, builtIn].map(({ id, title }) => ({ value: id, label: title }))}
        bind:value={agentID}
      />
      {#if agent?.keyName && !agent.hasKey}<p class="dim">
          {#if shownMachine.remote}{agent.title} has no API key on {shownMachine.remote} yet. You can give it one
            under Keys.
          {:else}{agent.title} has no API key yet. You can add one in Settings.{/if}
        </p>{/if}
    </Field>
    {#if hasSetUp}<BringChoices agent={agentID} bind:kinds={brought} />{/if}
    {#if !host}
      <EngineField bind:engine={() => engine, pickEngine} />
      <SavedImages bind:image {engine} />
      {#if machine.value}
        <Slider
          label="CPU"
          range={cpuRange(machine.value)}
          text="{cpus} of {count(machine.value.cpus, 'core')}"
          bind:value={cpus}
        />
        <Slider
          label="Memory"
          range={memoryRange(machine.value)}
          text={bytesOf(memory, machine.value.memory)}
          bind:value={memory}
        />
        <Slider
          label="Disk"
          range={diskRange(machine.value)}
          text={disk <= machine.value.disk ? bytesOf(disk, machine.value.disk) : bytes(disk)}
          bind:value={disk}
        />
        {#if machine.value.uncapped}
          <Field label="">
            <p class="dim">The CPU and memory caps will not be enforced. {machine.value.uncapped}</p>
          </Field>
        {/if}
      {:else if machine.problem}
        <ProblemNote problem={machine.problem} retry={measure} />
      {:else}
        <Field label="Caps">
          <p class="asking dim" role="status">
            {service.online
              ? 'Asking the engine what it can give…'
              : 'They can be set once the connection is back.'}
          </p>
        </Field>
      {/if}
    {/if}
    <Field label="Commands">
      <Segmented label="Commands" options={modes} bind:value={approval} />
      <p class="dim">{modeHints[approval]}</p>
    </Field>
    {#if !host}
      <Field label="Network">
        <Segmented label="Network" options={netModes} bind:value={net} />
        <p class="dim">{netHints[net]}</p>
      </Field>
    {/if}
    <SetupField
      {draft}
      {host}
      agent={agent?.id === 'shell' ? undefined : agent?.title}
      choice={host ? undefined : choice}
      bind:command={setup}
      bind:image
    />
    <details>
      <summary>More options</summary>
      <div class="col more">
        {#if app.service.hostIsolation}
          <Field label="Isolation">
            <Segmented label="Isolation" options={isolations} bind:value={isolation} />
          </Field>
        {/if}
        {#if !host}
          <Field label="Image" control="image">
            <input
              id="image"
              class="mono"
              placeholder="The image from set-up"
              spellcheck="false"
              bind:value={image}
            />
            <p class="dim">An image named here is used as it is, and downloaded only if missing.</p>
          </Field>
          <Field label="">
            <label class="row tight">
              <input type="checkbox" bind:checked={shareDeps} />
              Share node_modules and .venv too
            </label>
            <p class="dim">
              {shownMachine.remote
                ? 'They then travel with each copy.'
                : 'Packages that are installed inside then replace this computer’s own.'}
            </p>
          </Field>
          <ContainersField bind:containers />
          <BrowserField bind:browser />
        {/if}
        <LifetimeFields bind:lifetime />
      </div>
    </details>
  </fieldset>
  {#if creating.busy && job}
    <div {@attach intoView}>
      <Section title={job.transfer ? 'Sending your folders' : 'Preparing the image'}>
        <JobProgress {job} />
      </Section>
    </div>
  {/if}
  {#if creating.problem}<div {@attach intoView}><ProblemNote problem={creating.problem} /></div>{/if}
  <Actions>
    <span class="grow dim" role="status">{creating.busy ? `Starting ${name}…` : ''}</span>
    {#if !creating.busy}{@render actions()}{/if}
    <button
      class="primary"
      disabled={creating.busy || !!fault || !service.online}
      {@attach takeOffered(draft)}
    >
      Start sandbox
    </button>
  </Actions>
</form>

<style>
  /* As high as the three sliders that take its place. */
  .asking {
    height: 114px;
    padding-top: 6px;
  }
  .more {
    padding-top: 12px;
  }
</style>
