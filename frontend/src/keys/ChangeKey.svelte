<script lang="ts">
  import { SvelteMap } from 'svelte/reactivity'
  import { getClient } from '../api/context'
  import { Task } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Audience from './Audience.svelte'
  import { keysApi, type Secret } from './calls'
  import { splitHosts } from './keys'
  import Workspace from './Workspace.svelte'

  let { key, sandboxes, close }: { key: Secret; sandboxes: string[]; close: () => void } = $props()

  const client = getClient()
  const id = $props.id()
  const saving = new Task()
  // Only what the person changes is kept here. The rest follows the stored key, which may change meanwhile.
  let newLimited = $state<boolean>()
  let newHosts = $state<string>()
  let workspace = $state<string>()
  const ticks = new SvelteMap<string, boolean>()
  let value = $state('')

  const limited = $derived(newLimited ?? key.limited)
  const chosen = $derived(sandboxes.filter((name) => ticks.get(name) ?? key.sandboxes.includes(name)))

  function limit(wanted: boolean) {
    newLimited = wanted === key.limited ? undefined : wanted
  }

  function choose(names: string[]) {
    for (const name of sandboxes) {
      const on = names.includes(name)
      if (on === key.sandboxes.includes(name)) ticks.delete(name)
      else ticks.set(name, on)
    }
  }

  function save(event: SubmitEvent) {
    event.preventDefault()
    const all = limited === key.limited ? undefined : !limited
    const ticked = (on: boolean) => sandboxes.filter((name) => limited && ticks.get(name) === on)
    const [grant, revoke] = [ticked(true), ticked(false)]
    const regrants = all !== undefined || grant.length + revoke.length > 0
    return saving.run(async () => {
      if (value.trim())
        await keysApi(client).set(key.id, {
          value,
          workspace,
          hosts: splitHosts(newHosts ?? ''),
          ...(regrants && { all: !limited, sandboxes: limited ? chosen : [] }),
        })
      else if (regrants) await keysApi(client).grant(key.id, { all, grant, revoke })
      close()
    })
  }
</script>

<form class="col" aria-label="Change {key.id}" onsubmit={save}>
  <Field label="Granted to">
    <Audience {sandboxes} bind:limited={() => limited, limit} bind:chosen={() => chosen, choose} />
  </Field>
  <Field label="New value" control="{id}-value">
    <input
      id="{id}-value"
      type="password"
      autocomplete="off"
      placeholder="Leave it empty to keep the stored one"
      bind:value
    />
  </Field>
  <!-- A stored value is never sent to a new host. -->
  {#if value.trim()}
    <Field label="Hosts" control="{id}-hosts">
      <input
        id="{id}-hosts"
        class="mono"
        required
        autocomplete="off"
        spellcheck="false"
        bind:value={() => newHosts ?? key.hosts.join(', '), (text) => (newHosts = text)}
      />
    </Field>
    <Workspace
      env={key.env}
      bind:value={() => workspace ?? key.workspace ?? '', (text) => (workspace = text)}
    />
  {/if}
  <ProblemNote problem={saving.problem} />
  <div class="row">
    <span class="grow"></span>
    <button type="button" onclick={close}>Cancel</button>
    <button class="primary" disabled={saving.busy}>Save</button>
  </div>
</form>
