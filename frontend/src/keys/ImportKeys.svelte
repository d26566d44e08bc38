<script lang="ts">
  import { getClient } from '../api/context'
  import { Task } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import Visible from '../ui/Visible.svelte'
  import Audience from './Audience.svelte'
  import { keysApi, type Imported } from './calls'
  import ImportedRow from './ImportedRow.svelte'
  import { encodeFile } from './keys'

  let { sandboxes }: { sandboxes: string[] } = $props()

  const client = getClient()
  const importing = new Task()
  let picker = $state<HTMLInputElement>()
  let limited = $state(false)
  let chosen = $state<string[]>([])
  let report = $state.raw<Imported[]>([])
  let fileName = $state('')
  /** Kept while the report shows, so that a skipped key need not be typed. */
  let content = ''

  const unchosen = $derived(limited && !chosen.length)
  const request = () => ({ content, sandboxes: limited ? chosen : [] })

  function read({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const file = input.files?.[0]
    if (!file) return
    return importing.run(async () => {
      forget()
      content = await encodeFile(file).finally(() => (input.value = ''))
      fileName = file.name
    })
  }

  function store(event: SubmitEvent) {
    event.preventDefault()
    return importing.run(async () => (report = await keysApi(client).importFile(request())))
  }

  async function again(env: string, how: { hosts?: string[]; replace?: boolean }) {
    const [result] = await keysApi(client).importFile({ ...request(), env, ...how })
    report = report.map((line) => (line.env === env && result ? result : line))
  }

  function forget() {
    content = fileName = ''
    importing.problem = undefined
    report = []
  }
</script>

<Section title="Import a .env file">
  {#snippet actions()}
    {#if report.length}<button class="quiet" onclick={forget}>Done</button>{/if}
    <button disabled={importing.busy} onclick={() => picker?.click()}>Choose a file…</button>
  {/snippet}
  <input bind:this={picker} type="file" hidden onchange={read} />
  <p class="dim">
    Keys of the kinds above are stored; a GitHub token goes only to sandboxes that you choose. Any other
    variable waits until you name its hosts.
  </p>
  {#if fileName && !report.length}
    <form class="col" aria-label="Import" onsubmit={store}>
      <p>Nothing from <code><Visible text={fileName} /></code> is stored yet.</p>
      <Field label="Granted to"><Audience {sandboxes} bind:limited bind:chosen /></Field>
      <div class="row">
        <span class="grow"></span>
        <button type="button" onclick={forget}>Cancel</button>
        <button class="primary" disabled={importing.busy || unchosen}>Import</button>
      </div>
    </form>
  {/if}
  <ProblemNote problem={importing.problem} />
  {#if report.length}
    <ul aria-label="Imported variables">
      {#each report as line (line.env)}
        <li><ImportedRow {line} again={(how) => again(line.env, how)} /></li>
      {/each}
    </ul>
  {/if}
</Section>

<style>
  li {
    padding: 8px 0;
    border-top: 1px solid var(--line);
  }
</style>
