<!-- @component Which of a sandbox's folders its commands start in, and word of it when that moves. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import type { Sandbox } from '../api/types'
  import Visible from '../ui/Visible.svelte'
  import type { SharesChange } from './change.svelte'

  interface Props {
    sandbox: Sandbox
    change: SharesChange
    shown: (path: string) => string
  }
  let { sandbox, change, shown }: Props = $props()

  const first = $derived(sandbox.folders[0]?.path ?? '')
  const choices = $derived(sandbox.folders.filter(({ path, gitOf }) => !gitOf || path === first))
  const atFirst = untrack(() => first)
  let moved = $state(false)
  // Shown while a change is under way, so that a refused one moves the control back.
  let asked = $state<string>()

  $effect(() => {
    if (first !== atFirst) moved = true
  })

  async function pick(workdir: string) {
    asked = workdir
    await change.make({ workdir })
    asked = undefined
  }
</script>

{#if choices.length > 1 && !sandbox.task}
  <div class="row">
    <label class="dim" for="workdir">Working directory</label>
    <select id="workdir" class="grow mono" bind:value={() => asked ?? first, pick}>
      {#each choices as { path } (path)}<option value={path}>{shown(path)}</option>{/each}
    </select>
  </div>
{/if}
{#if moved}
  <p class="note well" role="status">
    Commands, shells and the agent now start in <code><Visible text={shown(first)} kind="output" /></code>.
  </p>
{/if}

<style>
  select {
    padding: 5px 8px;
  }
</style>
