<script lang="ts">
  import { getClient } from '../api/context'
  import { Task } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { storageApi } from './calls'
  import Dialog from './Dialog.svelte'

  let { sandbox, saved }: { sandbox: string; saved: () => Promise<void> } = $props()

  const client = getClient()
  const id = $props.id()
  const saving = new Task()
  let name = $state('')
  let takenName = $state<string>()
  const replace = $derived(name === takenName)

  function opened() {
    name = sandbox.toLowerCase()
    saving.problem = takenName = undefined
  }

  async function save(event: SubmitEvent, close: () => void) {
    event.preventDefault()
    await saving.run(async () => {
      await storageApi(client).saveImage(sandbox, { name, replace })
      await saved()
      close()
    })
    if (saving.problem?.code === 'unconfirmed') takenName = name
  }
</script>

<Dialog opener="Save as image…" title="Save {sandbox} as an image" {opened}>
  {#snippet children(close)}
    <form class="col" onsubmit={(event) => save(event, close)}>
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
      <div class="row">
        <span class="grow dim" role="status">{saving.busy ? 'Saving…' : ''}</span>
        <button type="button" onclick={close}>{saving.busy ? 'Close' : 'Cancel'}</button>
        <button class="primary" aria-disabled={saving.busy}>{replace ? 'Replace' : 'Save'}</button>
      </div>
    </form>
  {/snippet}
</Dialog>
