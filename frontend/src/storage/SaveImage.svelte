<script lang="ts">
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import { Task } from '../lib/task.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { storageApi } from './calls'

  let { sandbox, saved }: { sandbox: string; saved: () => Promise<void> } = $props()

  const client = getClient()
  const id = $props.id()
  const saving = new Task()
  let open = $state(false)
  let name = $state('')
  let takenName = $state<string>()
  const replace = $derived(name === takenName)

  function show() {
    open = true
    if (saving.busy) return
    name = sandbox.toLowerCase()
    saving.problem = takenName = undefined
  }

  async function submit() {
    await saving.run(async () => {
      await storageApi(client).saveImage(sandbox, { name, replace })
      await saved()
      open = false
    })
    if (saving.problem) open = true
    if (saving.problem?.code === 'unconfirmed') takenName = name
  }
</script>

<button type="button" disabled={!service.online} onclick={show}>Save as image…</button>
{#if open}
  <Dialog
    title="Save {sandbox} as an image"
    width={520}
    close={() => (open = false)}
    {submit}
    working={saving.busy ? 'Saving…' : ''}
  >
    <Field label="Name" control={id}>
      <input {id} required autocomplete="off" spellcheck="false" bind:value={name} />
    </Field>
    <p>
      <b>In it:</b> what was installed or written outside the home folder, a key that was put there included.
    </p>
    <p>
      <b>Not in it:</b> the home folder with its logins and history, shared folders, copies, variables and keys’
      placeholders.
    </p>
    <p class="dim">New sandbox then offers it. A running sandbox may stand still for a moment.</p>
    <ProblemNote problem={saving.problem} />
    {#snippet actions()}
      <button class="primary" aria-disabled={saving.busy}>{replace ? 'Replace' : 'Save'}</button>
    {/snippet}
  </Dialog>
{/if}
