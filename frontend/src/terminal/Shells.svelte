<!-- @component A sandbox's shells, one in view at a time. They live in the sandbox, so every window has the same. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'
  import { remember } from '../lib/remember'
  import { sandboxKey } from '../lib/storage'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { terminalApi } from './calls'
  import { keysOf, tabKeys } from './keys'
  import TerminalView from './TerminalView.svelte'

  let { sandbox, leave }: { sandbox: Sandbox; leave: () => void } = $props()

  const client = getClient()
  const numbers = [1, 2, 3, 4, 5, 6, 7, 8, 9]
  const idOf = (number: number) => (number === 1 ? 'shell' : `shell-${number}`)
  const memory = remember(() => `${sandboxKey(sandbox)} shells`, { lastShown: 1 })
  const changing = new Task()
  let open = $state([1])
  let shown = $state<number>()
  let added = $state<number>()
  let inDoubt = $state.raw<{ number: number; busy: boolean }>()
  let view = $state<TerminalView>()

  const reachable = $derived(sandbox.state === 'running' && service.online)
  const free = $derived(numbers.find((number) => !open.includes(number)))

  $effect(() => {
    if (reachable) void untrack(load)
    else shown ??= 1
  })

  async function load() {
    const started = await terminalApi(client)
      .list(sandbox.name)
      .catch(() => []) // the view reports a lost connection
    open = numbers.filter((n) => n === 1 || n === shown || started.some(({ id }) => id === idOf(n)))
    shown ??= open.find((number) => number === memory.lastShown) ?? 1
  }

  function show(number: number, fresh = false) {
    shown = memory.lastShown = number
    added = fresh ? number : undefined
    inDoubt = undefined
  }

  function add() {
    const number = free
    if (!number || !reachable) return
    open = [...open, number].sort()
    show(number, true)
  }

  function close(number: number, sure = false) {
    return changing.run(async () => {
      const started = sure ? [] : await terminalApi(client).list(sandbox.name)
      const shell = started.find(({ id }) => id === idOf(number))
      inDoubt = shell?.busy || shell?.jobs ? { number, busy: shell.busy } : undefined
      if (inDoubt) return
      await terminalApi(client).close(sandbox.name, idOf(number))
      open = open.filter((other) => other !== number)
      if (shown === number) show(open.findLast((other) => other < number) ?? 1)
    })
  }

  function key(event: KeyboardEvent) {
    const action = tabKeys[keysOf(event)]
    if (!action) return
    event.preventDefault()
    if (action === 'add') add()
    else show(open.at((open.indexOf(shown ?? 1) + (action === 'next' ? 1 : -1)) % open.length) ?? 1)
  }
</script>

<svelte:window onkeydown={key} />

<div class="strip row tight" role="group" aria-label="Shells">
  {#each open as number (number)}
    <span class={['shell row', number === shown && 'shown']}>
      <button aria-pressed={number === shown} onclick={() => show(number)}>Shell {number}</button>
      {#if number > 1}
        <button class="close" aria-label="Close shell {number}" onclick={() => close(number)}>✕</button>
      {/if}
    </span>
  {/each}
  <button
    aria-label="New shell"
    title="Ctrl+Shift+T"
    data-repeats
    disabled={!free || !reachable}
    onclick={add}
  >
    +
  </button>
  <span class="grow"></span>
  <button title="Ctrl+Shift+F" onclick={() => view?.find()}>Find</button>
</div>
{#if inDoubt}
  <div class="above row well" role="alert">
    <span class="grow">
      {#if inDoubt.busy}A program is running in shell {inDoubt.number}. Closing the shell ends it.
      {:else}Shell {inDoubt.number} has jobs in the background. Closing the shell ends them, unless they were started
        with nohup.{/if}
    </span>
    <button onclick={() => (inDoubt = undefined)}>Keep it</button>
    <button class="danger" onclick={() => inDoubt && close(inDoubt.number, true)}>Close anyway</button>
  </div>
{:else if changing.problem}
  <div class="above"><ProblemNote problem={changing.problem} /></div>
{/if}
{#key shown}
  {#if shown}
    <TerminalView
      bind:this={view}
      {sandbox}
      which={idOf(shown)}
      fresh={added === shown}
      {leave}
      ended={(code) => code === 0 && shown && shown > 1 && close(shown, true)}
    />
  {/if}
{/key}

<style>
  .strip {
    flex: none;
    margin: 6px 16px -6px;
    padding: 2px;
    overflow-x: auto;
  }
  .shell {
    flex: none;
    gap: 0;
    border-radius: 7px;
  }
  .strip button {
    padding: 3px 10px;
    border: 0;
    background: none;
    color: var(--dim);
    font-weight: 400;
  }
  .strip .close {
    padding-left: 4px;
    font-size: 11px;
  }
  .shown {
    background: var(--card);
    box-shadow: 0 0 0 1px var(--line);
  }
  .strip [aria-pressed='true'] {
    color: var(--text);
    font-weight: 600;
  }
  .above {
    margin: 12px 16px 0;
  }
</style>
