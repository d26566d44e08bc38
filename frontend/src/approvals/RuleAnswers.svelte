<!-- @component The answers to a command or a file tool, with the rules that Always would add. -->
<script lang="ts">
  import { clientOf } from '../api/client'
  import type { Answer, Approval } from '../api/types'
  import Visible from '../ui/Visible.svelte'
  import DenyForm from './DenyForm.svelte'
  import { draftOf } from './draft'
  import type { Guard } from './guard.svelte'
  import RuleChoices from './RuleChoices.svelte'

  let { approval, guard }: { approval: Approval; guard: Guard } = $props()

  const draft = $derived(draftOf(approval))
  const open = $derived(draft.open)
  let picks = $state<Record<number, number>>({})

  const offers = $derived(approval.offers ?? [])
  const rules = $derived(offers.flatMap((offer, index) => offer.choices[picks[index] ?? 0] ?? []))

  const answer = (body: Answer) => guard.send(() => clientOf(approval.location).answer(approval.id, body))
  const toggle = (panel: typeof open) => (draft.open = open === panel ? undefined : panel)
</script>

<div class="row wrap">
  <button class="primary" aria-disabled={guard.held} onclick={() => answer({ verdict: 'allow' })}>
    Allow once
  </button>
  {#if rules.length}
    <button
      class="always"
      aria-disabled={guard.held}
      onclick={() => answer({ verdict: 'allow', always: true, rules })}
    >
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
  <DenyForm
    bind:reason={draft.reason}
    held={guard.held}
    deny={(reason) => answer({ verdict: 'deny', reason })}
  />
{/if}

<style>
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
