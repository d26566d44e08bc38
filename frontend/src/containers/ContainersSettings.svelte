<!-- @component Switches a sandbox's own Docker on and off, and says which parts of it work. -->
<script lang="ts">
  import { call, named } from '../api/client'
  import { getClient } from '../api/context'
  import type { Sandbox, State } from '../api/types'
  import { Task } from '../lib/task.svelte'
  import JobProgress from '../setup/JobProgress.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Dot from '../ui/Dot.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import Section from '../ui/Section.svelte'
  import { containersCost, containersUse } from './words'

  let { app, sandbox }: { app: State; sandbox: Sandbox } = $props()

  const client = getClient()
  const states = {
    stopped: 'On. Docker starts with the sandbox.',
    starting: 'On. Docker is starting, and is being tried out…',
    running: 'On. Docker runs, and was tried out:',
    failed: 'On, but containers do not work.',
  }
  const retrying = new Task()

  const inner = $derived(sandbox.containers)
  const faulty = $derived(inner?.state === 'failed' || inner?.parts.some(({ works }) => !works))
  const job = $derived(app.jobs.find((job) => job.sandbox === sandbox.name && job.state === 'running'))

  const turn = (on: boolean) =>
    call(
      client.http().PUT('/v1/local/sandboxes/{name}/containers', {
        ...named(sandbox.name),
        body: { on, confirmed: true },
      }),
    )

  // The dialog keeps its words while the change that it asked for arrives.
  let asked = $state<boolean>()
  const on = $derived(asked ?? !inner)

  async function change() {
    asked = on
    try {
      await turn(on)
    } finally {
      asked = undefined
    }
  }
</script>

<Section title="Containers inside">
  <div class="row">
    <span class="grow" role="status">{inner ? states[inner.state] : 'Off.'}</span>
    {#if faulty}
      <button type="button" disabled={retrying.busy} onclick={() => retrying.run(() => turn(true))}>
        Try again
      </button>
    {/if}
    <Confirm
      opener={on ? 'Turn on…' : 'Turn off…'}
      title="Turn containers {on ? 'on' : 'off'} in {sandbox.name}?"
      verb={on ? 'Turn on' : 'Turn off'}
      action={change}
    >
      <p>
        {on
          ? containersCost
          : 'Its images and volumes stay in its home folder, and count against its disk cap.'}
      </p>
      {#if sandbox.state === 'running'}
        <p>
          It restarts, so the programs that run in it end. Its packages, home folder and history are kept.
        </p>
      {/if}
      {#if asked && job}<JobProgress {job} />{/if}
    </Confirm>
  </div>
  {#if inner?.reason}<p class="note bad" role="alert"><Prose text={inner.reason} /></p>{/if}
  {#if inner?.parts.length}
    <ul class="col tight" aria-label="Parts of Docker">
      {#each inner.parts as { id, title, works, reason } (id)}
        <li>
          <span class="row">
            <Dot tone={works ? 'good' : 'bad'} />{title}: {works ? 'works' : 'does not work'}
          </span>
          {#if reason}<p class="dim mono">{reason}</p>{/if}
        </li>
      {/each}
    </ul>
  {/if}
  {#if retrying.busy && job}<JobProgress {job} />{/if}
  <ProblemNote problem={retrying.problem} />
  <p class="dim">{containersUse} {containersCost}</p>
  {#if inner}
    <p class="dim">
      Its containers share the sandbox’s caps and network rules. They have no caps of their own, so docker
      pause, top and stats do not work.
    </p>
  {/if}
</Section>

<style>
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  p {
    overflow-wrap: anywhere;
  }
</style>
