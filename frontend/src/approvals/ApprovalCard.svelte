<script lang="ts">
  import { local } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import type { Approval } from '../api/types'
  import { tilde } from '../lib/format'
  import { sandboxHref } from '../lib/route'
  import Exact from '../ui/Exact.svelte'
  import NotIsolated from '../ui/NotIsolated.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import CardDiff from './CardDiff.svelte'
  import { isCollapsed, toggleCollapsed } from './collapsed'
  import { Guard } from './guard.svelte'
  import HostAnswers from './HostAnswers.svelte'
  import HostList from './HostList.svelte'
  import { subjectLabels } from './kinds'
  import NamedAnswers from './NamedAnswers.svelte'
  import PageAddress from './PageAddress.svelte'
  import RuleAnswers from './RuleAnswers.svelte'

  interface Props {
    approval: Approval
    host: boolean
    /** Changes whenever what stands above the card does. */
    above?: string
    showSandbox?: boolean
  }
  let { approval, host, above = '', showSandbox = false }: Props = $props()

  const id = $props.id()
  const guard = new Guard()
  const subject = $derived(approval.subject)
  const env = $derived(Object.entries(approval.env ?? {}).map(([name, value]) => `${name}=${value}`))
  const collapsed = $derived(isCollapsed(approval))
  let card: HTMLElement

  // A card that has just appeared, moved or changed takes no answer: the click was meant for what was there before.
  $effect(() => {
    void [above, subject]
    // So was a key that is held down.
    if (card.querySelector('button:focus')) card.focus()
    return guard.hold()
  })

  // Expanding moves the answers under the pointer, too.
  $effect(() => (collapsed ? undefined : guard.hold()))
</script>

<article class="card col" aria-labelledby={id} tabindex="-1" data-approval bind:this={card}>
  <div class="row wrap">
    <h2 {id}><Visible text="{approval.requester} wants to {approval.action}" /></h2>
    {#if showSandbox}<a href={sandboxHref(approval.sandbox, undefined, approval.location)}>
        {approval.sandbox}
      </a>{/if}
    {#if approval.location !== local}<span class="tag">on {approval.location}</span>{/if}
    {#if host}<NotIsolated />{/if}
    {#if approval.cwd}
      <span class="place dim">in <Visible text={tilde(approval.cwd, service.userHome)} /></span>
    {:else if !showSandbox}
      <span class="place dim">in {approval.sandbox}</span>
    {/if}
    {#if approval.kind === 'file' && approval.accept}
      <button
        type="button"
        class="small"
        aria-expanded={!collapsed}
        onclick={() => toggleCollapsed(approval)}
      >
        {collapsed ? 'Expand' : 'Collapse'}
      </button>
    {/if}
  </div>
  {#if approval.kind === 'network'}
    <HostList {approval} />
  {:else if approval.kind === 'url'}
    <PageAddress address={subject} />
  {:else}
    <Exact label={subjectLabels[approval.kind]} text={subject} parts={approval.parts} />
  {/if}
  {#if !collapsed}{@render question()}{/if}
</article>

{#snippet question()}
  {#if env.length}
    <div class="well col tight" role="group" aria-label="Environment">
      <span class="small dim">Environment</span>
      {#each env as variable (variable)}<Exact label="Variable" text={variable} />{/each}
    </div>
  {/if}
  {#if approval.diff?.length}
    <CardDiff hunks={approval.diff} />
  {:else if approval.detail}
    <div class="well"><Exact label="Detail" text={approval.detail} /></div>
  {/if}
  <p class="dim"><Visible text={approval.reason} /></p>
  <ProblemNote problem={guard.answering.problem} />
  {#if approval.kind === 'network'}
    <HostAnswers {approval} {guard} />
  {:else if approval.accept}
    <NamedAnswers {approval} {guard} />
  {:else}
    <RuleAnswers {approval} {guard} />
  {/if}
{/snippet}

<style>
  article {
    gap: 10px;
    border-color: var(--warn);
    overflow-wrap: anywhere;
  }
  .place {
    margin-left: auto;
  }
</style>
