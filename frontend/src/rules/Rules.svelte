<!-- @component The rules of one sandbox or, with none named, the global ones. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Rule } from '../api/types'
  import { count } from '../lib/format'
  import { Removals } from '../lib/removals.svelte'
  import { scopeKey } from '../lib/scope'
  import { settingsHref } from '../settings/address'
  import { Loaded, Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import Removed from '../ui/Removed.svelte'
  import Section from '../ui/Section.svelte'
  import AddRule from './AddRule.svelte'
  import RemoveRule from './RemoveRule.svelte'
  import RuleText from './RuleText.svelte'
  import CommandTester from './CommandTester.svelte'

  let { sandbox = '', host = false }: { sandbox?: string; host?: boolean } = $props()

  const client = getClient()
  const all = new Loaded<Rule[]>()
  const changing = new Task()

  // Newest first, so that a rule shows right under the field that added it.
  const own = $derived(
    all.value?.filter((rule) => (rule.sandbox ?? '') === sandbox).sort((a, b) => (b.id ?? 0) - (a.id ?? 0)),
  )
  const globals = $derived(
    all.value?.filter((rule) => !rule.sandbox && (!host || rule.effect === 'deny')).length ?? 0,
  )
  const key = $derived(`${scopeKey(client.location, sandbox)} rules`)
  const removals = new Removals<Rule>({
    key: () => key,
    nameOf: ({ pattern }) => pattern,
    holds: (rule) =>
      own?.some(({ effect, pattern }) => effect === rule.effect && pattern === rule.pattern) ?? true,
    remove: ({ id }) => client.removeRule(id ?? 0),
    restore: ({ effect, pattern, exact }) => client.addRule({ sandbox, effect, pattern, exact }),
  })
  const load = () => all.load(client.rules)

  $effect(() => {
    void service.rulesRevision
    void load()
  })
</script>

<Section title={sandbox ? 'Rules' : 'Global rules'}>
  <p class="dim">
    A pattern is matched against each command of a line: <code>*</code> is any text, all else is literal. Deny
    rules win in every mode. What a script runs is not inspected. Allow <code>@everyday</code> to be asked
    only before publishing, pushing and discarding work.
    {#if !sandbox || host}Global allow rules hold only in containers, never without isolation.{/if}
    {#if sandbox && globals}Also in force: <a href={settingsHref('Commands')}>
        {count(globals, 'global rule')}
      </a>.{/if}
  </p>
  <AddRule
    {key}
    label="Pattern"
    placeholder="npm test *"
    verb="Add rule"
    {changing}
    add={(effect, pattern) => client.addRule({ sandbox, effect, pattern })}
  />
  <ProblemNote problem={changing.problem} />
  <ProblemNote problem={all.problem} retry={load} />
  {#if own?.length}
    <ul aria-label="Rules">
      {#each own as rule (rule.id)}
        <li class="row">
          <span class={['tag', { bad: rule.effect === 'deny' }]}>{rule.effect}</span>
          <div class="grow">
            <RuleText {rule} />
            {#if rule.problem}
              <span class="tag warn">Does not work</span>
              <p class="dim"><Prose text="{rule.problem.message} {rule.problem.next}" /></p>
            {/if}
          </div>
          <RemoveRule rule={rule.pattern} remove={() => removals.remove(rule)} />
        </li>
      {/each}
    </ul>
  {:else if !all.problem}
    <p class="dim">{own ? 'No rules yet.' : 'Loading rules…'}</p>
  {/if}
  <Removed {removals} />
  <CommandTester {sandbox} />
</Section>

<style>
  ul {
    max-height: 220px;
    overflow-y: auto;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  .tag {
    width: 46px;
    text-align: center;
  }
</style>
