<!-- @component Opens a sandbox in an editor on this computer. It asks only if there is a choice, or the SSH config must change. -->
<script lang="ts">
  import { call, localClient } from '../api/client'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Sandbox, Schemas } from '../api/types'
  import { tilde } from '../lib/format'
  import { Task } from '../lib/task.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Segmented from '../ui/Segmented.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  const task = new Task()
  let editors = $state.raw<Schemas['Editors']>()
  let editor = $state('')
  let asking = $state(false)
  const options = $derived(editors?.installed.map(({ id, title }) => ({ value: id, label: title })) ?? [])

  function begin() {
    return task.run(async () => {
      editors = undefined
      editors = await call(localClient.http().GET('/v1/editors'))
      if (!options.some(({ value }) => value === editor)) editor = options[0]?.value ?? ''
      asking = options.length > 1 || (options.length > 0 && !editors.included)
      if (!asking) await open(false)
    })
  }

  async function open(addInclude: boolean) {
    const { name, location, state } = sandbox
    // The editor's ssh would start it too, but may not wait that long.
    if (editor && (state === 'stopped' || state === 'failed')) await client.start(name)
    const body = { sandbox: name, location, editor, addInclude }
    await call(localClient.http().POST('/v1/editors', { body }))
    close()
  }

  function close() {
    asking = false
    task.problem = undefined
  }
</script>

{#snippet confirm()}
  <button class="primary" disabled={task.busy}>{editors?.included ? 'Open' : 'Add the line and open'}</button>
{/snippet}

<button disabled={!service.online} aria-busy={task.busy} onclick={begin}>Open in editor</button>
{#if asking || task.problem}
  <Dialog
    title="Open {sandbox.name} in {(options.length === 1 && options[0]?.label) || 'an editor'}"
    width={520}
    {close}
    submit={() => asking && task.run(() => open(!editors?.included))}
    status={task.busy ? 'Opening…' : ''}
    actions={asking ? confirm : undefined}
  >
    {#if asking && editors}
      {#if options.length > 1}<Segmented label="Editor" {options} bind:value={editor} />{/if}
      {#if !editors.included}
        <p>
          Editors connect over SSH, so Paddock adds this line at the top of
          <code>{tilde(editors.sshConfig, service.userHome)}</code>. The rest of that file stays as it is.
        </p>
        <pre class="well">{editors.include}</pre>
        <p class="note warn">{editors.risk}</p>
      {/if}
    {/if}
    <ProblemNote problem={task.problem} />
  </Dialog>
{/if}
