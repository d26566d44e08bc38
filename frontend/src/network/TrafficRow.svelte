<script lang="ts">
  import { getClient } from '../api/context'
  import { fileSize } from '../files/size'
  import { moment } from '../lib/format'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { networkApi } from './calls'
  import { computerHost, targetOf, type HostRule, type Traffic } from './hosts'
  import PutOnLocalhost from './PutOnLocalhost.svelte'

  /** The rule is the person's own for just this host and port. It may be newer than the last connection. */
  let { entry, rule }: { entry: Traffic; rule?: HostRule } = $props()

  const client = getClient()
  const decisions = { allowed: 'allowed', denied: 'blocked', withdrawn: 'unanswered' }
  const verdicts = { allow: 'Allowed', deny: 'Blocked', ask: 'Asks first' }
  const changing = new Task()
  let putting = $state<PutOnLocalhost>()

  const target = $derived(targetOf(entry))
  const onComputer = $derived(entry.host === computerHost)
  // No rule opens Paddock's own API.
  const fixed = $derived(onComputer && String(entry.port) === new URL(client.address().url).port)
  const stored = $derived(rule?.origin === 'person' ? rule : undefined)
  const allowed = $derived(stored ? stored.effect === 'allow' : entry.inForce === 'allow')

  function put(effect: HostRule['effect']) {
    void changing.run(() => networkApi(client).putRule({ sandbox: entry.sandbox, host: target, effect }))
  }
</script>

<li class="col tight">
  <div class="row">
    <div class="grow">
      <code>{target}</code>
      {#if entry.inForce}
        <span class={['tag', { bad: entry.inForce === 'deny', warn: entry.inForce === 'ask' }]}>
          {verdicts[entry.inForce]}
        </span>
      {/if}
    </div>
    {#if !fixed}
      {#if onComputer && !stored?.local}
        <button aria-label="Put on localhost inside: {target}" onclick={() => putting?.put(entry.port)}>
          Put on localhost inside
        </button>
      {/if}
      {#if !allowed}<button aria-label="Allow {target}" onclick={() => put('allow')}> Allow </button>{/if}
      {#if stored?.effect !== 'deny'}
        <button class="danger" aria-label="Block {target}" onclick={() => put('deny')}> Block </button>
      {/if}
    {/if}
  </div>
  <p class="dim">
    Last {decisions[entry.decision]} <time datetime={entry.last}>{moment(entry.last)}</time>
    · {entry.rule} · {entry.allowed} allowed, {entry.denied} refused
    {#if entry.allowed}· {fileSize(entry.sent)} sent, {fileSize(entry.received)} received{/if}
  </p>
  {#if stored?.overruled}
    <p class="note warn">
      It stays blocked: the deny rule for {stored.overruled} wins. Remove that in the settings.
    </p>
  {:else if stored && !fixed}
    <p>
      Your rule {stored.effect === 'allow' ? 'allows' : 'blocks'} it{#if stored.local}, also as localhost:{entry.port}
        inside{/if}.
    </p>
  {/if}
  {#if onComputer}<PutOnLocalhost bind:this={putting} sandbox={entry.sandbox} task={changing} />{/if}
  <ProblemNote problem={changing.problem} />
</li>

<style>
  li {
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
  li:not(:first-child) {
    border-top: 1px solid var(--line);
  }
  code {
    margin-right: 6px;
    font-size: 13px;
  }
  button {
    padding: 3px 10px;
  }
</style>
