<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { ChangeSandbox, Limit, Machine, Sandbox } from '../api/types'
  import { cpuRange, diskRange, memoryRange } from '../create/form'
  import Slider from '../create/Slider.svelte'
  import { bytes, count } from '../lib/format'
  import { Loaded, Task } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import Section from '../ui/Section.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  const machine = new Loaded<Machine>()
  const saving = new Task()
  const id = $props.id()
  const limits = $derived(sandbox.limits)
  // Only what the person has moved is sent, so a cap that lies between two steps stays.
  let moved = $state<Pick<ChangeSandbox, 'cpus' | 'memory' | 'pids' | 'disk'>>({})
  const cpus = $derived(moved.cpus ?? limits.cpus.value)
  const memory = $derived(moved.memory ?? limits.memory.value)
  const disk = $derived(moved.disk ?? limits.disk.value)
  const pids = $derived('pids' in moved ? moved.pids : limits.pids.value)

  const measure = () => machine.load(() => client.machine('container', sandbox.engine))

  $effect(() => {
    if (service.online && !untrack(() => machine.value)) void measure()
  })

  function save(event: SubmitEvent) {
    event.preventDefault()
    return saving.run(async () => {
      await client.changeSandbox(sandbox.name, moved)
      moved = {}
    })
  }

  const words = { enforced: 'enforced', watched: 'pauses at the cap', no: 'not enforced' }
  const holds = $derived(
    Object.entries({ CPU: limits.cpus, Memory: limits.memory, Processes: limits.pids, Disk: limits.disk })
      .filter(([, limit]) => limit.value)
      .reduce<{ labels: string[]; limit: Limit }[]>((groups, [label, limit]) => {
        const alike = groups.find((group) => group.limit.reason === limit.reason)
        if (alike) alike.labels.push(label)
        return alike ? groups : [...groups, { labels: [label], limit }]
      }, []),
  )
</script>

<Section title="Caps">
  {#if machine.value}
    <form class="col" onsubmit={save}>
      <Slider
        label="CPU"
        range={cpuRange(machine.value)}
        text={count(cpus, 'core')}
        bind:value={() => cpus, (value) => (moved.cpus = value)}
      />
      <Slider
        label="Memory"
        range={memoryRange(machine.value)}
        text={bytes(memory)}
        bind:value={() => memory, (value) => (moved.memory = value)}
      />
      {#if sandbox.engine === 'kubernetes'}
        <Field label="Disk"><p class="fixed">{bytes(disk)}, the size of its volume, which stays.</p></Field>
      {:else}
        <Slider
          label="Disk"
          range={diskRange(machine.value, limits.disk.value)}
          text={disk ? bytes(disk) : 'No cap'}
          bind:value={() => disk, (value) => (moved.disk = value)}
        />
      {/if}
      <Field label="Processes" control={id}>
        <div class="row">
          <input
            {id}
            type="number"
            min="1"
            required
            bind:value={() => pids, (value) => (moved.pids = value)}
          />
          <span class="grow"></span>
          <button disabled={saving.busy || !service.online || Object.keys(moved).length === 0}>
            Apply caps
          </button>
        </div>
      </Field>
    </form>
    <ProblemNote problem={saving.problem} />
  {:else if machine.problem}
    <ProblemNote problem={machine.problem} retry={measure} />
  {:else}
    <p class="dim" role="status">Asking the engine what it can give…</p>
  {/if}
  {#each holds as { labels, limit } (limit.reason)}
    <p>
      {labels.join(', ')}
      <span class={['tag', { warn: limit.held === 'no' }]}>{words[limit.held]}</span>
      <span class="dim"><Prose text={limit.reason} /></span>
    </p>
  {/each}
</Section>

<style>
  .fixed {
    padding-top: 6px;
  }
  input {
    width: 110px;
  }
</style>
