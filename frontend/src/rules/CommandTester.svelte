<script lang="ts">
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Decision } from '../api/types'
  import { Loaded } from '../lib/task.svelte'
  import Exact from '../ui/Exact.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'

  let { sandbox }: { sandbox: string } = $props()

  const client = getClient()
  const verdicts = { allow: 'Would run', ask: 'Would ask', deny: 'Would be denied' }
  const typingMs = 200
  const id = $props.id()
  const tried = new Loaded<Decision & { command: string }>()
  let command = $state('')

  const name = $derived(sandbox)
  const mode = $derived(service.state?.sandboxes.find((other) => other.name === name)?.approval)

  $effect(() => {
    void [service.rulesRevision, mode]
    const request = { sandbox: name, command }
    if (!command.trim()) return tried.clear()
    const timer = setTimeout(
      () => tried.load(async () => ({ ...(await client.tryCommand(request)), command: request.command })),
      typingMs,
    )
    return () => clearTimeout(timer)
  })
</script>

<div class="try col tight">
  <label for={id}><b>Try a command</b></label>
  <input
    {id}
    class="mono"
    placeholder="Nothing is run: you only see what the rules say."
    autocomplete="off"
    spellcheck="false"
    bind:value={command}
  />
  <div class="col tight" role="status" aria-label="Verdict">
    {#if tried.value && !tried.problem}
      {const { verdict, reason, parts, command } = $derived(tried.value)}
      <Exact label="Tried command" text={command} {parts} />
      <p>
        <span class={['tag', { warn: verdict === 'ask', bad: verdict === 'deny' }]}>
          {verdicts[verdict]}
        </span>
        <span class="dim"><Visible text={reason} /></span>
      </p>
    {/if}
  </div>
  <ProblemNote problem={tried.problem} />
</div>

<style>
  .try {
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }
</style>
