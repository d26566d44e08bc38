<!-- @component The MCP servers of one sandbox or, with none named, those for every container. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Problem } from '../api/types'
  import { remember } from '../lib/remember'
  import { Removals } from '../lib/removals.svelte'
  import { scopeKey } from '../lib/scope'
  import { Loaded } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Removed from '../ui/Removed.svelte'
  import Section from '../ui/Section.svelte'
  import Visible from '../ui/Visible.svelte'
  import { mcpApi } from './calls'
  import { toForm, toServer, type Form, type FormDraft, type MCPServer } from './form'
  import ServerForm from './ServerForm.svelte'

  let { sandbox = '' }: { sandbox?: string } = $props()

  const client = getClient()
  const servers = new Loaded<MCPServer[]>()

  // The prop is read from the service's state, and would load the list anew at each event.
  const owner = $derived(sandbox)
  const load = () => servers.load(() => mcpApi(client).list(owner))
  const own = (server: MCPServer) => (server.sandbox ?? '') === sandbox
  const hasOwn = (name: string) => servers.value?.some((server) => own(server) && server.name === name)
  const key = $derived(`${scopeKey(client.location, sandbox)} mcp`)
  // A server's command, address and variables can all hold a key.
  const draft = remember<FormDraft>(
    () => key,
    { open: false, editing: false, following: [], name: '', target: '', extras: '' },
    'all',
  )
  const removals = new Removals<MCPServer>({
    key: () => key,
    nameOf: ({ name }) => name,
    holds: ({ name }) => hasOwn(name) ?? true,
    remove: (server) => mcpApi(client).remove(server),
    restore: (server) => mcpApi(client).put(server),
    secret: true,
  })
  let openings = $state(0)

  function open(form: Form) {
    Object.assign(draft, form, { open: true, editing: !!form.name, following: [] })
    openings++
  }

  $effect(() => {
    void service.mcpServersRevision
    void load()
  })

  async function save(form: Form, replaces: boolean) {
    const server = toServer(form, sandbox)
    if (!replaces && hasOwn(server.name)) {
      const message = `There is a server named ${server.name} already.`
      throw { code: 'conflict', message, next: 'Edit that one, or choose another name.' } satisfies Problem
    }
    await mcpApi(client).put(server)
  }
</script>

<Section title="MCP servers">
  {#snippet actions()}
    <button disabled={draft.open} onclick={() => open({ name: '', target: '', extras: '' })}>
      Add server…
    </button>
  {/snippet}
  <p class="dim">
    The agents in {sandbox ? 'this sandbox' : 'every container'} get these beside their own, when they next start;
    the built-in one at its next turn. A command runs inside the sandbox. Rules for hosts apply to it; rules for
    commands do not.
  </p>
  <ProblemNote problem={servers.problem} retry={load} />
  {#if servers.value?.length}
    <ul class="col tight" aria-label="MCP servers">
      {#each servers.value as server (`${server.sandbox} ${server.name}`)}
        <li class="row">
          <b>{server.name}</b>
          <span class="mono dim clip grow"><Visible text={toForm(server).target} /></span>
          {#if own(server)}
            <button class="quiet" aria-label="Edit {server.name}" onclick={() => open(toForm(server))}>
              Edit
            </button>
            <button class="quiet" aria-label="Remove {server.name}" onclick={() => removals.remove(server)}>
              Remove
            </button>
          {:else}
            <span class="tag">{hasOwn(server.name) ? 'Replaced here' : 'Every container'}</span>
          {/if}
        </li>
      {/each}
    </ul>
  {/if}
  <Removed {removals} />
  {#key openings}
    {#if draft.open}<ServerForm form={draft} {save} />{/if}
  {/key}
</Section>

<style>
  b {
    flex: none;
  }
</style>
