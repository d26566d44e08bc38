<!-- @component The rules for hosts that hold for one sandbox or, with none named, the global ones. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'
  import { Removals } from '../lib/removals.svelte'
  import { scopeKey } from '../lib/scope'
  import { Loaded, Task } from '../lib/task.svelte'
  import AddRule from '../rules/AddRule.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Removed from '../ui/Removed.svelte'
  import { networkApi } from './calls'
  import HostRuleRow from './HostRuleRow.svelte'
  import { inReadingOrder, removable, type HostRule } from './hosts'

  let { sandbox }: { sandbox?: Sandbox } = $props()

  const client = getClient()
  const rules = new Loaded<HostRule[]>()
  const changing = new Task()

  const list = $derived(sandbox?.name ?? '')
  const preparing = $derived(sandbox?.state === 'preparing')
  const key = $derived(`${scopeKey(client.location, list)} hosts`)
  const removals = new Removals<HostRule>({
    key: () => key,
    nameOf: ({ host }) => host,
    holds: (rule) =>
      rules.value?.some(
        ({ sandbox = '', host, origin }) =>
          sandbox === list && host === rule.host && (origin === 'person' || origin === rule.origin),
      ) ?? true,
    remove: (rule) => networkApi(client).removeRule(rule),
    restore: ({ effect, host, local }) => networkApi(client).putRule({ sandbox: list, effect, host, local }),
    verbOf: ({ origin, effect }) => (origin === 'person' ? undefined : `Always ${effect} it`),
  })
  const load = () => rules.load(() => networkApi(client).rules(list))

  $effect(() => {
    // A sandbox learns its registries from its image.
    void [service.hostRulesRevision, preparing]
    void load()
  })
</script>

<p class="dim">
  {#if !sandbox}These hold in every container.{/if}
  Write <code>example.com</code>, <code>*.example.com</code> or <code>db.example.com:5432</code>. With no
  port, allow applies to 80 and 443, and deny to all. Deny wins, and changes apply at once.
</p>
<AddRule
  {key}
  label="Host"
  placeholder="example.com"
  verb="Add host"
  {changing}
  add={(effect, host) => networkApi(client).putRule({ sandbox: list, effect, host })}
/>
<ProblemNote problem={changing.problem} />
<ProblemNote problem={rules.problem} retry={load} />
{#if rules.value?.length}
  <ul aria-label="Host rules">
    {#each inReadingOrder(rules.value) as rule (`${rule.origin} ${rule.sandbox} ${rule.host}`)}
      <HostRuleRow
        {rule}
        {list}
        remove={removable(rule, rules.value, list) ? () => removals.remove(rule) : undefined}
      />
    {/each}
  </ul>
{:else if !rules.problem}
  <p class="dim">{rules.value ? 'No rules for hosts yet.' : 'Loading rules…'}</p>
{/if}
<Removed {removals} />

<style>
  ul {
    max-height: 320px;
    overflow-y: auto;
  }
</style>
