<script lang="ts">
  import { api } from '../api/client'
  import { service } from '../api/service.svelte'
  import type { Answer, Approval } from '../api/types'
  import { tilde } from '../lib/format'
  import { sandboxHref } from '../lib/route'
  import { Task } from '../lib/task.svelte'
  import Exact from '../ui/Exact.svelte'
  import NotIsolated from '../ui/NotIsolated.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import RuleChoices from './RuleChoices.svelte'

  interface Props {
    approval: Approval
    host: boolean
    position?: number
    showSandbox?: boolean
  }
  let { approval, host, position = 0, showSandbox = false }: Props = $props()

  const settleMs = 600
  const id = $props.id()
  const answering = new Task()
  let settled = $state(false)
  let open = $state<'rules' | 'reason'>()
  let picks = $state<Record<number, number>>({})
  let reason = $state('')

  const offers = $derived(approval.offers ?? [])
  const rules = $derived(offers.flatMap((offer, index) => offer.choices[picks[index] ?? 0] ?? []))
  const env = $derived(Object.entries(approval.env ?? {}).map(([name, value]) => `${name}=${value}`))
  const held = $derived(!settled || answering.busy || !service.online)

  // A card that has just appeared or moved takes no answer: the click was meant for what was there before.
  $effect(() => {
    void position
    settled = false
    const timer = setTimeout(() => (settled = true), settleMs)
    return () => clearTimeout(timer)
  })

  function answer(body: Answer) {
    if (!held) void answering.run(() => api.answer(approval.id, body))
  }

  function allow(event: MouseEvent, always: boolean) {
    // The later clicks of a burst belong to whatever took the first.
    if (event.detail <= 1) answer(always ? { verdict: 'allow', always, rules } : { verdict: 'allow' })
  }

  function deny(event: SubmitEvent) {
    event.preventDefault()
    answer({ verdict: 'deny', reason: reason.trim() })
  }

  const toggle = (panel: typeof open) => (open = open === panel ? undefined : panel)
</script>

<article class="card col" aria-labelledby={id} tabindex="-1" data-approval>
  <div class="row wrap">
    <h2 {id}><Visible text="{approval.requester} wants to {approval.action}" /></h2>
    {#if showSandbox}<a href={sandboxHref(approval.sandbox)}>{approval.sandbox}</a>{/if}
    {#if host}<NotIsolated />{/if}
    {#if approval.cwd}<span class="cwd dim">
        in <Visible text={tilde(approval.cwd, service.userHome)} />
      </span>{/if}
  </div>
  <Exact
    label={approval.kind === 'command' ? 'Command' : 'Path'}
    text={approval.subject}
    parts={approval.parts}
  />
  {#if env.length}
    <div class="well col tight" role="group" aria-label="Environment">
      <span class="small dim">Environment</span>
      {#each env as variable (variable)}<Exact label="Variable" text={variable} />{/each}
    </div>
  {/if}
  <p class="dim"><Visible text={approval.reason} /></p>
  <ProblemNote problem={answering.problem} />
  <div class="row wrap">
    <button class="primary" aria-disabled={held} onclick={(event) => allow(event, false)}>Allow once</button>
    {#if rules.length}
      <button class="always" aria-disabled={held} onclick={(event) => allow(event, true)}>
        Always allow
        {#each rules as rule, index (index)}
          {#if rule.exact}this exact command{:else}<code><Visible text={rule.pattern} /></code>{/if}
        {/each}
      </button>
      {#if offers.some((offer) => offer.choices.length > 1)}
        <button class="quiet" aria-expanded={open === 'rules'} onclick={() => toggle('rules')}>Widen…</button>
      {/if}
    {/if}
    <button class="deny" aria-expanded={open === 'reason'} onclick={() => toggle('reason')}>
      Deny, and say why…
    </button>
  </div>
  {#if open === 'rules'}
    <RuleChoices {offers} bind:picks />
  {:else if open === 'reason'}
    <form class="row" onsubmit={deny}>
      <input
        class="grow"
        aria-label="Reason"
        placeholder="What should it do instead? The agent is told this."
        bind:value={reason}
        {@attach (input) => input.focus()}
      />
      <button class="danger" aria-disabled={held}>Deny</button>
    </form>
  {/if}
</article>

<style>
  article {
    gap: 10px;
    border-color: var(--warn);
    overflow-wrap: anywhere;
  }
  .cwd,
  .deny {
    margin-left: auto;
  }
  .always {
    min-width: 0;
    text-align: left;
    white-space: normal;
  }
  .always code {
    margin-left: 4px;
    padding: 1px 4px;
    border-radius: 4px;
    background: var(--side);
    line-height: 1;
  }
</style>
