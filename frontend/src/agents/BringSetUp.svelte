<!-- @component Copies the person's own set-up of its agent into a sandbox that exists. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import { count } from '../lib/format'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import BringChoices from './BringChoices.svelte'
  import { agentsApi, type DotfileKind, type Dotfiles } from './calls'
  import Omitted from './Omitted.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  let kinds = $state<DotfileKind[]>([])
  let brought = $state.raw<Dotfiles>()
  const bringing = new Task()
  const running = $derived(sandbox.state === 'running')

  function bring() {
    brought = undefined
    return bringing.run(async () => (brought = await agentsApi(client).bring(sandbox, kinds)))
  }
</script>

<BringChoices agent={sandbox.agent} bind:kinds>
  {#snippet otherwise()}
    <p class="dim">This computer has no instruction files, skills or settings of yours to copy in.</p>
  {/snippet}
</BringChoices>
{#if kinds.length}
  <div class="row">
    <p class="grow dim" role="status">
      {#if brought}
        It has {count(brought.files.length, 'file')} of your set-up, from the agent’s next start.
        {#if brought.backup}What they replaced is in its <code>{brought.backup}</code>.{/if}
      {:else if !running}Start the sandbox to copy them.{/if}
    </p>
    <button disabled={bringing.busy || !running} onclick={bring}>Copy in</button>
  </div>
  {#if brought}<Omitted omitted={brought.omitted} />{/if}
{/if}
<ProblemNote problem={bringing.problem} />
