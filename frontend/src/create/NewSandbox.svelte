<script lang="ts">
  import { untrack, type Snippet } from 'svelte'
  import BringChoices from '../agents/BringChoices.svelte'
  import { bringAtStart, type DotfileKind } from '../agents/calls'
  import { getClient } from '../api/context'
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { ApprovalMode, Isolation, Machine, Sandbox, State } from '../api/types'
  import { builtIn } from '../chat/calls'
  import { setUp } from '../chat/setup.svelte'
  import ContainersField from '../containers/ContainersField.svelte'
  import { takeOffered } from '../desktop/offered.svelte'
  import type { Engine } from '../engine/calls'
  import EngineField from '../engine/EngineField.svelte'
  import { bytes, bytesOf, count } from '../lib/format'
  import { hostCost, modeHints, modes, stricter } from '../lib/modes'
  import { forget, remember } from '../lib/remember'
  import { Loaded, Task } from '../lib/task.svelte'
  import { netHints, netModes } from '../network/modes'
  import BrowserField from '../project/BrowserField.svelte'
  import { projectApi, type ProjectChoice } from '../project/calls'
  import ProjectQuestion from '../project/ProjectQuestion.svelte'
  import SetupField from '../project/SetupField.svelte'
  import JobProgress from '../setup/JobProgress.svelte'
  import Globs from '../shares/Globs.svelte'
  import HidingStrength from '../shares/HidingStrength.svelte'
  import LifetimeFields from '../storage/LifetimeFields.svelte'
  import SavedImages from '../storage/SavedImages.svelte'
  import Actions from '../ui/Actions.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import { Draft } from './draft.svelte'
  import Folders from './Folders.svelte'
  import { cpuRange, diskRange, formKey, memoryRange, nameFault, suggestName } from './form'
  import Slider from './Slider.svelte'

  interface Props {
    app: State
    isolation?: Isolation
    created: (name: string, at: string) => unknown
    actions: Snippet
  }
  let { app, isolation: initialIsolation = 'container', created, actions }: Props = $props()

  /** What the person has chosen. A field that they have left alone follows its default. */
  interface Chosen {
    name?: string
    agent?: string
    isolation?: Isolation
    cpus?: number
    memory?: number
    disk?: number
    approval?: ApprovalMode
    /** Apart, so that a mode that was chosen for a container never holds without one. */
    hostApproval?: ApprovalMode
    net?: Sandbox['net']
    browser?: boolean
    shareDeps: boolean
    containers: boolean
    image: string
    setup: string
    /** The name of the sandbox that is being made from all this. */
    sent?: string
  }

  const client = getClient()
  const isolations: { value: Isolation; label: string }[] = [
    { value: 'container', label: 'Container' },
    { value: 'host', label: 'No isolation' },
  ]
  const machine = new Loaded<Machine>()
  const creating = new Task()
  const draft = new Draft(`${formKey} shares`)
  const form = remember<Chosen>(formKey, { shareDeps: false, containers: false, image: '', setup: '' })
  const onMachine = remember<{ engine?: Engine }>(`${formKey} on ${client.location}`, {})
  const ofAgent = remember(() => `${formKey} for ${agentID}`, { brought: [] as DotfileKind[] })
  const lifetime = remember(`${formKey} lifetime`, { ephemeral: false, idle: '' })
  untrack(() => {
    // The person left while it was being made, and is back for another.
    if (service.whole?.sandboxes.some(({ name }) => name === form.sent)) forget(formKey)
    draft.moveTo(client)
  })

  let choice = $state<ProjectChoice>()
  // Once sent, the name is among the taken ones, and must neither move on nor read as a clash.
  let sentName = $state<string>()

  const { shareDeps, image, setup } = $derived(form)
  const containers = $derived(form.containers && !app.service.cluster)
  const engine = $derived(onMachine.engine)
  const isolation = $derived(app.service.hostIsolation ? (form.isolation ?? initialIsolation) : 'container')
  const host = $derived(isolation === 'host')
  const folders = $derived(draft.folders)
  const asked = $derived(host ? undefined : choice?.settings)
  const taken = $derived(app.sandboxes.map(({ name }) => name).filter((name) => name !== sentName))
  const name = $derived(form.name ?? suggestName(folders[0]?.path ?? draft.typed.folder.trim(), taken))
  const fault = $derived(nameFault(name, taken))
  const agents = $derived(app.agents.filter(({ id }) => !host || id === 'shell'))
  const waitsFor = $derived(
    app.sandboxes.find((it) => it.name === sentName && it.state === 'preparing')?.reason,
  )
  const job = $derived(app.jobs.findLast((job) => job.sandbox === name && job.state === 'running'))

  const defaultAgent = $derived((agents.find(({ id }) => id !== 'shell') ?? agents[0])?.id ?? 'shell')
  const defaultMode = $derived(
    host
      ? 'approval-always'
      : stricter(stricter(app.settings.approval, service.whole?.settings.approval), asked?.approval),
  )
  const agentOptions = $derived([...agents, builtIn].map(({ id, title }) => ({ value: id, label: title })))
  const agentID: string = $derived(
    agentOptions.find(({ value }) => value === form.agent)?.value ??
      (setUp.builtIn ? builtIn.id : defaultAgent),
  )
  const modeField = $derived(host ? 'hostApproval' : 'approval')
  const approval = $derived(form[modeField] ?? defaultMode)
  const net = $derived(form.net ?? asked?.net ?? 'ask')
  const browser = $derived(form.browser ?? asked?.browser ?? false)
  // A cap that was chosen on a larger machine is cut to this one.
  const { cpus, memory, disk } = $derived.by(() => {
    const room = machine.value
    if (!room) return { cpus: form.cpus ?? 0, memory: form.memory ?? 0, disk: form.disk ?? 0 }
    return {
      cpus: Math.min(form.cpus ?? asked?.cpus ?? cpuRange(room).initial, room.cpus),
      memory: Math.min(form.memory ?? asked?.memory ?? memoryRange(room).initial, room.memory),
      disk: form.disk ? Math.min(form.disk, diskRange(room).max) : (asked?.disk ?? diskRange(room).initial),
    }
  })

  const agent = $derived(agents.find(({ id }) => id === agentID))
  const hasSetUp = $derived(!!agent && agent.id !== 'shell')

  // What was chosen on an earlier visit must not hold unseen.
  let showsMore = $state(
    untrack(
      () =>
        !!(
          form.isolation ||
          image ||
          shareDeps ||
          containers ||
          form.browser ||
          lifetime.ephemeral ||
          lifetime.idle
        ),
    ),
  )

  const measure = () => machine.load(() => client.machine('container', engine))

  function pickEngine(picked?: Engine) {
    onMachine.engine = picked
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

  async function submit(event: SubmitEvent) {
    event.preventDefault()
    await creating.run(async () => {
      draft.addGlob(draft.typed.glob.trim())
      draft.typed.glob = ''
      // What a folder brings with it must be seen before it is shared.
      const facts = await draft.addTyped()
      if (facts?.mainGit || (host && facts?.keyFiles?.length)) return
      if (facts?.ignoresCase && draft.needsCopy(folders.at(-1)?.path ?? '')) return
      if (facts && !host && (await hasQuestion())) return
      sentName = form.sent = name
      const brought = hasSetUp ? ofAgent.brought : []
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
      if (brought.length) await bringAtStart(client, sandbox, brought)
      await service.until(client.location, ({ sandboxes }) =>
        sandboxes.some((other) => other.name === sandbox.name),
      )
      await created(sandbox.name, client.location)
      if (form.sent === sandbox.name) forget(formKey)
    })
    if (creating.problem) form.sent = undefined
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
    <Field label="Name" control="name">
      <input
        id="name"
        autocomplete="off"
        spellcheck="false"
        aria-invalid={!!fault}
        aria-describedby={fault && 'name-fault'}
        bind:value={() => name, (text) => (form.name = text)}
      />
      {#if fault}<p id="name-fault" class="danger" role="alert">{fault}</p>{/if}
    </Field>
    <Field label="Agent">
      <Segmented label="Agent" options={agentOptions} bind:value={() => agentID, (id) => (form.agent = id)} />
      {#if agent?.keyName && !agent.hasKey}<p class="dim">
          {#if shownMachine.remote}{agent.title} has no API key on {shownMachine.remote} yet. You can give it one
            under Keys.
          {:else}{agent.title} has no API key yet. You can add one in Settings.{/if}
        </p>{/if}
    </Field>
    {#if !host}
      {#if machine.value}
        <Field label="Caps">
          <div class="caps">
            <Slider
              stacked
              label="CPU"
              range={cpuRange(machine.value)}
              text="{cpus} of {count(machine.value.cpus, 'core')}"
              bind:value={() => cpus, (value) => (form.cpus = value)}
            />
            <Slider
              stacked
              label="Memory"
              range={memoryRange(machine.value)}
              text={bytesOf(memory, machine.value.memory)}
              bind:value={() => memory, (value) => (form.memory = value)}
            />
            <Slider
              stacked
              label="Disk"
              range={diskRange(machine.value)}
              text={disk <= machine.value.disk ? bytesOf(disk, machine.value.disk) : bytes(disk)}
              bind:value={() => disk, (value) => (form.disk = value)}
            />
          </div>
          {#if machine.value.uncapped}
            <p class="dim">The CPU and memory caps will not be enforced. {machine.value.uncapped}</p>
          {/if}
        </Field>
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
      <ProjectQuestion holder={draft.projectHolder} path={draft.projectPath} bind:choice />
    {/if}
    <hr />
    <Field label="Commands">
      <Segmented
        label="Commands"
        options={modes}
        bind:value={() => approval, (mode) => (form[modeField] = mode)}
      />
      <p class="dim">{modeHints[approval]}</p>
    </Field>
    {#if !host}
      <Field label="Network">
        <Segmented label="Network" options={netModes} bind:value={() => net, (mode) => (form.net = mode)} />
        <p class="dim">{netHints[net]}</p>
      </Field>
    {/if}
    <SetupField
      {draft}
      {host}
      agent={agent?.id === 'shell' ? undefined : agent?.title}
      choice={host ? undefined : choice}
      bind:command={form.setup}
      bind:image={form.image}
    />
    {#if !host && folders.length}
      <Field label="Hidden files">
        <Globs
          globs={draft.hide}
          bind:typed={draft.typed.glob}
          add={(glob) => draft.addGlob(glob)}
          remove={(glob) => draft.removeGlob(glob)}
        />
        {#if draft.hide.length}<HidingStrength {folders} drafted />{/if}
      </Field>
    {/if}
    {#if hasSetUp}<BringChoices agent={agentID} bind:kinds={ofAgent.brought} />{/if}
    {#if !host}
      <EngineField bind:engine={() => engine, pickEngine} />
      <SavedImages bind:image={form.image} {engine} />
    {/if}
    <details bind:open={showsMore}>
      <summary>More options</summary>
      <div class="col more">
        {#if app.service.hostIsolation}
          <Field label="Isolation">
            <Segmented
              label="Isolation"
              options={isolations}
              bind:value={() => isolation, (chosen) => (form.isolation = chosen)}
            />
          </Field>
        {/if}
        {#if !host}
          <Field label="Image" control="image">
            <input
              id="image"
              class="mono"
              placeholder="The image from set-up"
              spellcheck="false"
              bind:value={form.image}
            />
            <p class="dim">An image named here is used as it is, and downloaded only if missing.</p>
          </Field>
          <Field label="">
            <label class="row tight">
              <input type="checkbox" bind:checked={form.shareDeps} />
              Share node_modules and .venv too
            </label>
            <p class="dim">
              {shownMachine.remote
                ? 'They then travel with each copy.'
                : 'Packages that are installed inside then replace this computer’s own.'}
            </p>
          </Field>
          <ContainersField bind:containers={form.containers} />
          <BrowserField bind:browser={() => browser, (wanted) => (form.browser = wanted)} />
        {/if}
        <LifetimeFields bind:lifetime={() => lifetime, (chosen) => Object.assign(lifetime, chosen)} />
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
    <span class="grow dim" role="status">{creating.busy ? `Starting ${name}… ${waitsFor ?? ''}` : ''}</span>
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
  .caps {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 20px;
  }
  /* The one takes the other's place, and nothing below moves. */
  .caps,
  .asking {
    min-height: 49px;
    padding-top: 6px;
  }
  hr {
    border: 0;
    border-top: 1px solid var(--line);
  }
  .more {
    padding-top: 12px;
  }
</style>
