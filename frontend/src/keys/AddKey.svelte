<script lang="ts">
  import { tick } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import { Loaded, Task } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import Section from '../ui/Section.svelte'
  import Audience from './Audience.svelte'
  import { keysApi, type Preset, type Secret } from './calls'
  import { freeID, splitHosts } from './keys'
  import Workspace from './Workspace.svelte'

  let { stored, sandboxes }: { stored: Secret[]; sandboxes: string[] } = $props()

  const client = getClient()
  const id = $props.id()
  const presets = new Loaded<Preset[]>()
  const adding = new Task()
  const load = () => presets.load(keysApi(client).presets)
  let kind = $state.raw<Preset | 'other'>()
  let env = $state('')
  let hosts = $state('')
  let value = $state('')
  let workspace = $state('')
  let limited = $state(false)
  let chosen = $state<string[]>([])
  let added = $state('')

  const preset = $derived(kind === 'other' ? undefined : kind)

  $effect(() => {
    void service.epoch
    void load()
  })

  function choose(next?: Preset | 'other') {
    kind = next
    limited = preset?.limited ?? false
    chosen = []
    env = hosts = value = workspace = added = ''
    adding.problem = undefined
  }

  // Anew for each kind, which has fields of its own.
  function begin(form: HTMLElement) {
    void kind
    void tick().then(() => {
      form.querySelector('input')?.focus()
      form.scrollIntoView({ block: 'nearest' })
    })
  }

  function add(event: SubmitEvent) {
    event.preventDefault()
    const name = freeID(preset?.id ?? env, stored)
    const what = preset
      ? { preset: preset.id, workspace: workspace || undefined }
      : { env: env.trim(), hosts: splitHosts(hosts) }
    return adding.run(async () => {
      await keysApi(client).set(name, { ...what, value, all: !limited, sandboxes: limited ? chosen : [] })
      choose()
      added = `Stored as ${name}.`
    })
  }
</script>

<Section title="Add a key">
  {#snippet actions()}<span class="dim" role="status">{added}</span>{/snippet}
  <ProblemNote problem={presets.problem} retry={load} />
  <div class="row wrap" role="group" aria-label="Kind of key">
    {#each presets.value ?? [] as one (one.id)}
      <button aria-pressed={preset?.id === one.id} onclick={() => choose(one)}>{one.title}</button>
    {/each}
    <button aria-pressed={kind === 'other'} onclick={() => choose('other')}>Another key</button>
  </div>
  {#if kind}
    <form class="col" onsubmit={add} {@attach begin}>
      {#if preset}
        <div class="dim">
          <p><Prose text={preset.hint} /></p>
          <p><code>{preset.env}</code> goes to {preset.hosts.join(', ')}</p>
        </div>
      {:else}
        <Field label="Variable" control="{id}-env">
          <input
            id="{id}-env"
            class="mono"
            placeholder="STRIPE_KEY"
            autocomplete="off"
            spellcheck="false"
            bind:value={env}
          />
        </Field>
        <Field label="Hosts" control="{id}-hosts">
          <input
            id="{id}-hosts"
            class="mono"
            placeholder="api.example.com, files.example.com:8443"
            autocomplete="off"
            spellcheck="false"
            bind:value={hosts}
          />
          <p class="dim">Only these hosts ever receive the key, in a request’s headers.</p>
        </Field>
      {/if}
      <Field label="Value" control="{id}-value">
        <input id="{id}-value" type="password" autocomplete="off" bind:value />
      </Field>
      <Workspace env={preset?.env ?? ''} bind:value={workspace} />
      <Field label="Granted to"><Audience {sandboxes} bind:limited bind:chosen /></Field>
      <ProblemNote problem={adding.problem} />
      <div class="row">
        <span class="grow"></span>
        <button type="button" onclick={() => choose()}>Cancel</button>
        <button class="primary" disabled={adding.busy || !value.trim()}>Store key</button>
      </div>
    </form>
  {/if}
</Section>

<style>
  .wrap {
    gap: 6px;
  }
  [aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--soft);
    color: var(--accent);
  }
</style>
