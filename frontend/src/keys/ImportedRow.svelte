<script lang="ts">
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import type { Imported } from './calls'
  import { splitHosts } from './keys'

  interface Props {
    line: Imported
    again: (how: { hosts?: string[]; replace?: boolean }) => Promise<void>
  }
  let { line, again }: Props = $props()

  const storing = new Task()
  const stored = $derived(line.outcome === 'stored' || line.outcome === 'unchanged')
  let hosts = $state('')

  function store(event: SubmitEvent) {
    event.preventDefault()
    return storing.run(() => again({ hosts: splitHosts(hosts), replace: line.outcome === 'differs' }))
  }
</script>

<form class="col tight" onsubmit={store}>
  <div class="row">
    <div class="grow">
      <p>
        <code>{line.env}</code>
        <span class={['tag', { warn: !stored }]}>{stored ? 'Stored' : 'Skipped'}</span>
      </p>
      <p class="dim">{line.detail}</p>
    </div>
    {#if line.outcome === 'needs-hosts'}
      <input
        class="mono"
        aria-label="Hosts of {line.env}"
        placeholder="api.example.com"
        autocomplete="off"
        spellcheck="false"
        bind:value={hosts}
      />
      <button disabled={storing.busy || !hosts.trim()}>Store</button>
    {:else if line.outcome === 'differs'}
      <button disabled={storing.busy}>Replace {line.id}</button>
    {/if}
  </div>
  <ProblemNote problem={storing.problem} />
</form>
