<!-- @component Chooses the built-in agent's model, and stores a key for its server. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import { audience } from '../keys/keys'
  import { count } from '../lib/format'
  import { forget, remember } from '../lib/remember'
  import { Loaded, Task } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import { chatApi, type Access, type Model } from './calls'
  import { modelFormKey } from './memory.svelte'

  interface Props {
    access: Access
    sandbox?: string
    saved: (model: Model) => unknown
    actions?: Snippet
  }
  let { access, sandbox, saved, actions }: Props = $props()

  const client = getClient()
  const servers = {
    anthropic: { label: 'Anthropic', provider: 'anthropic', url: 'https://api.anthropic.com' },
    openai: { label: 'OpenAI', provider: 'openai', url: 'https://api.openai.com/v1' },
    other: { label: 'Local or compatible', provider: 'openai', url: 'http://localhost:11434/v1' },
  } as const
  type Server = keyof typeof servers
  const options = Object.entries(servers).map(([value, { label }]) => ({ value: value as Server, label }))

  const id = $props.id()
  const first = untrack(() => access.model)
  const firstServer: Server =
    first.provider === 'anthropic' ? 'anthropic' : first.baseUrl === servers.openai.url ? 'openai' : 'other'
  const formKey = untrack(() => modelFormKey(client.location, sandbox))
  const form = remember<{ server: Server; baseUrl: string; name: string; key: string }>(
    formKey,
    { server: firstServer, baseUrl: first.baseUrl ?? '', name: first.model ?? '', key: '' },
    ['key'],
  )
  const models = new Loaded<string[]>()
  const saving = new Task()

  const model = $derived({
    provider: servers[form.server].provider,
    baseUrl: form.baseUrl.trim() || servers[form.server].url,
    model: form.name.trim(),
  })
  const stored = $derived(model.baseUrl === access.model.baseUrl ? access.key : undefined)
  const replaced = $derived(service.state?.keys.secrets.find((key) => key.id === stored))

  function choose(chosen: Server) {
    form.server = chosen
    form.baseUrl = (chosen === firstServer && first.baseUrl) || servers[chosen].url
    form.name = (chosen === firstServer && first.model) || ''
    form.key = ''
    models.clear()
  }

  async function list() {
    await models.load(() => chatApi(client).models({ sandbox, model, key: form.key.trim() }))
    if (models.value?.length === 1) form.name ||= models.value[0] ?? ''
  }

  function save(event: SubmitEvent) {
    event.preventDefault()
    return saving.run(async () => {
      await chatApi(client).setModel({ model, key: form.key.trim() }, sandbox)
      await saved(model)
      forget(formKey)
    })
  }
</script>

<form class="col" aria-label="Model" onsubmit={save}>
  <Field label="Provider">
    <Segmented label="Provider" {options} bind:value={() => form.server, choose} />
  </Field>
  <Field label="Base URL" control="{id}-url">
    <input
      id="{id}-url"
      inputmode="url"
      autocomplete="off"
      spellcheck="false"
      bind:value={form.baseUrl}
      oninput={() => models.clear()}
    />
    {#if form.server === 'other'}<p class="dim">
        Ollama, llama.cpp, LM Studio, vLLM or any server with OpenAI’s API.
      </p>{/if}
  </Field>
  <Field label="API key" control="{id}-key">
    <input
      id="{id}-key"
      type="password"
      autocomplete="off"
      placeholder={stored
        ? `The key “${stored}” is used. Type here to replace it.`
        : form.server === 'other'
          ? 'A local server needs none'
          : 'Leave empty if one is stored'}
      bind:value={form.key}
    />
    <p class="dim">
      It is kept under Keys, goes to {replaced?.hosts.join(', ') ?? 'this host alone'}, and never enters a
      sandbox. Granted to: {replaced ? audience(replaced) : 'Every sandbox'}.
    </p>
  </Field>
  <Field label="Model" control="{id}-model">
    <div class="row">
      <input
        id="{id}-model"
        class="grow"
        autocomplete="off"
        spellcheck="false"
        maxlength="200"
        bind:value={form.name}
      />
      <button type="button" disabled={models.loading || !service.online} onclick={list}>List models</button>
    </div>
    {#if models.value?.length}
      <select
        aria-label="The server’s models"
        value={models.value.includes(form.name) ? form.name : ''}
        onchange={(event) => (form.name = event.currentTarget.value)}
      >
        <option value="">Choose among {count(models.value.length, 'model')}…</option>
        {#each models.value as listed, index (index)}<option>{listed}</option>{/each}
      </select>
    {/if}
    <p class="dim" role="status">
      {models.loading
        ? 'Asking the server…'
        : models.value?.length === 0
          ? 'The server lists no models.'
          : ''}
    </p>
  </Field>
  <ProblemNote problem={saving.problem ?? models.problem} />
  <div class="row">
    <span class="grow"></span>
    {@render actions?.()}
    <button class="primary" disabled={saving.busy || !service.online}>Use this model</button>
  </div>
</form>

<style>
  select {
    padding: 6px;
  }
</style>
