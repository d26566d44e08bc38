<script lang="ts">
  import { untrack } from 'svelte'
  import { Task } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Audience from './Audience.svelte'
  import { keysApi, type Secret } from './calls'
  import { splitHosts } from './keys'

  let { key, sandboxes, close }: { key: Secret; sandboxes: string[]; close: () => void } = $props()

  const id = $props.id()
  const saving = new Task()
  let limited = $state(untrack(() => key.limited))
  let chosen = $state(untrack(() => key.sandboxes))
  let hosts = $state(untrack(() => key.hosts.join(', ')))
  let value = $state('')

  function save(event: SubmitEvent) {
    event.preventDefault()
    const names = limited ? chosen.filter((name) => sandboxes.includes(name)) : []
    return saving.run(async () => {
      if (value.trim())
        await keysApi.set(key.id, { value, hosts: splitHosts(hosts), all: !limited, sandboxes: names })
      else await keysApi.grant(key.id, { all: !limited, grant: names })
      close()
    })
  }
</script>

<form class="col" aria-label="Change {key.id}" onsubmit={save}>
  <Field label="Granted to"><Audience {sandboxes} bind:limited bind:chosen /></Field>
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
      <input id="{id}-hosts" class="mono" required autocomplete="off" spellcheck="false" bind:value={hosts} />
    </Field>
  {/if}
  <ProblemNote problem={saving.problem} />
  <div class="row">
    <span class="grow"></span>
    <button type="button" onclick={close}>Cancel</button>
    <button class="primary" disabled={saving.busy}>Save</button>
  </div>
</form>
