<script lang="ts">
  import { getClient } from '../api/context'
  import { copyText } from '../api/desktop'
  import { Loaded, Task } from '../lib/task.svelte'
  import Log from '../ui/Log.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import { setupApi } from './calls'
  import { reveal } from './reveal'

  const client = getClient()
  const report = new Loaded<{ text: string }>()
  const copying = new Task()
  let copied = $state(false)

  function make() {
    copied = false
    if (!report.loading) void report.load(setupApi(client).report)
  }

  const copy = (text: string) =>
    copying.run(async () => {
      await copyText(text)
      copied = true
    })
</script>

<Section title="Report for a bug">
  {#snippet actions()}
    <span class="dim" role="status">{report.loading ? 'Looking…' : copied ? 'Copied' : ''}</span>
    {#if report.value}
      {const text = $derived(report.value.text)}
      <button onclick={() => copy(text)}>Copy</button>
    {/if}
    <button aria-disabled={report.loading} onclick={make}>Make a report</button>
  {/snippet}
  <p class="dim">
    The checks, versions and the ends of the logs, without keys, tokens, passwords or the values of variables.
    It may name sandboxes and folders. Nothing is sent anywhere.
  </p>
  <ProblemNote problem={report.problem ?? copying.problem} />
  {#if report.value}<div {@attach reveal}><Log label="Report" text={report.value.text} /></div>{/if}
</Section>
