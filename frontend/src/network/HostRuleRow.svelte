<script lang="ts">
  import { pageHref } from '../lib/route'
  import RemoveRule from '../rules/RemoveRule.svelte'
  import { settingsHref } from '../settings/address'
  import Visible from '../ui/Visible.svelte'
  import { originOf, type HostRule } from './hosts'

  /** The list is that of a sandbox, by its name, or the global one. */
  let { rule, list, remove }: { rule: HostRule; list: string; remove?: () => void } = $props()
</script>

<li class="row">
  <span class={['tag', { bad: rule.effect === 'deny', warn: rule.overruled }]}>{rule.effect}</span>
  <div class="grow">
    <code class={{ overruled: rule.overruled }}>{rule.host}</code>
    {#if rule.overruled}
      <p class="small dim">Overruled: the deny rule for {rule.overruled} wins.</p>
    {:else if rule.local}
      <p class="small dim">Also localhost:{rule.host.split(':').at(-1)} inside.</p>
    {:else if rule.reason}
      <p class="small dim"><Visible text={rule.reason} /></p>
    {/if}
  </div>
  {#if list}<span class="dim">{originOf(rule)}</span>{/if}
  <span class="action">
    {#if remove}
      <RemoveRule rule={rule.host} {remove} />
    {:else if rule.origin === 'key'}
      <a href={pageHref('keys')}>Keys</a>
    {:else if !rule.sandbox}
      <a href={settingsHref('Network')}>Settings</a>
    {/if}
  </span>
</li>

<style>
  li {
    min-height: 34px;
    overflow-wrap: anywhere;
  }
  li:not(:first-child) {
    border-top: 1px solid var(--line);
  }
  div {
    padding: 3px 0;
  }
  .tag {
    width: 46px;
    text-align: center;
  }
  .overruled {
    text-decoration: line-through;
  }
  .action {
    width: 76px;
    text-align: center;
  }
</style>
