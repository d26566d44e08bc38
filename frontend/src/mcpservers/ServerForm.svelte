<script lang="ts">
  import { pageHref } from '../lib/route'
  import { Task } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { fromSnippet, isAddress, type Form, type FormDraft } from './form'

  interface Props {
    form: FormDraft
    save: (form: Form, editing: boolean) => Promise<void>
  }
  let { form, save }: Props = $props()

  const id = $props.id()
  const saving = new Task()
  const { following, editing } = $derived(form)
  const close = () => (form.open = false)
  const address = $derived(isAddress(form.target))

  function submit(event: SubmitEvent) {
    event.preventDefault()
    return saving.run(async () => {
      await save(form, editing)
      next()
    })
  }

  function next() {
    const [first, ...rest] = following
    if (!first) return close()
    Object.assign(form, first, { following: rest, editing: false })
    saving.problem = undefined
  }

  function paste(event: ClipboardEvent) {
    const [snippet, ...rest] = fromSnippet(event.clipboardData?.getData('text/plain') ?? '')
    if (!snippet) return
    event.preventDefault()
    const name = ((editing || !rest.length) && form.name) || snippet.name
    Object.assign(form, snippet, { name, following: rest })
  }
</script>

<form
  class="col"
  aria-label="MCP server"
  autocomplete="off"
  spellcheck="false"
  onsubmit={submit}
  onpaste={paste}
  {@attach (element) => element.querySelector<HTMLElement>('input:enabled')?.focus()}
>
  <Field label="Name" control="{id}-name">
    <input id="{id}-name" class="mono" placeholder="memory" disabled={editing} bind:value={form.name} />
  </Field>
  <Field label="Command or address" control="{id}-target">
    <input
      id="{id}-target"
      class="mono"
      placeholder="npx -y @modelcontextprotocol/server-memory"
      bind:value={form.target}
    />
    <span class="small dim">Or paste the JSON that the server’s page gives for other clients.</span>
  </Field>
  <Field label={address ? 'Headers' : 'Variables'} control="{id}-extras">
    <textarea
      id="{id}-extras"
      class="mono"
      rows="2"
      placeholder={address ? 'Name: value' : 'NAME=value'}
      bind:value={form.extras}></textarea>
    <span class="small dim">
      One a line. The agent can read these. Store a key under <a href={pageHref('keys')}>Keys</a> instead, and
      write
      <code>{'${ITS_VARIABLE}'}</code> here.
    </span>
  </Field>
  <ProblemNote problem={saving.problem} />
  <div class="row">
    <span class="grow dim" role="status">
      {#if following.length}Also pasted, and shown next: {following.map(({ name }) => name).join(', ')}.{/if}
    </span>
    <button type="button" onclick={close}>Cancel</button>
    {#if following.length}<button type="button" disabled={saving.busy} onclick={next}>Skip</button>{/if}
    <button class="primary" disabled={!form.name.trim() || !form.target.trim() || saving.busy}>
      Save server
    </button>
  </div>
</form>

<style>
  textarea {
    padding: 6px 10px;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--card);
    color: inherit;
    resize: vertical;
  }
</style>
