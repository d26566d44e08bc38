<script lang="ts">
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import Visible from '../ui/Visible.svelte'
  import { SharesChange } from './change.svelte'
  import ChangeQuestion from './ChangeQuestion.svelte'
  import { firstFew, within } from './words'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  const change = new SharesChange(client, () => sandbox.name)
  const folders = $derived(sandbox.covers.private.map((path) => within(sandbox.folders[0]?.path ?? '', path)))
</script>

<Section title="Dependency folders">
  {#snippet actions()}
    <button
      type="button"
      disabled={change.busy}
      onclick={() => change.make({ shareDeps: !sandbox.shareDeps })}
    >
      {sandbox.shareDeps ? 'Keep them private' : 'Share them too'}
    </button>
  {/snippet}
  {#if sandbox.shareDeps}
    <p class="dim">
      <code>node_modules</code> and <code>.venv</code> are shared, so what is installed inside replaces this computer’s
      own.
    </p>
  {:else}
    {#if folders.length}
      <p>Private now: <code><Visible text={firstFew(folders, 10)} kind="output" /></code></p>
    {/if}
    {#if sandbox.covers.privateBypassed}
      <p>
        The disk ignores case, so as <code>NODE_MODULES</code> or <code>.VENV</code> the sandbox still reaches this
        computer’s own. Checkpoints therefore cover them too.
      </p>
    {/if}
    <p class="dim">
      The sandbox has its own <code>node_modules</code> and <code>.venv</code>, so that Linux programs never
      replace this computer’s. They start empty: install inside, and that is kept. New ones are found at each
      start.
    </p>
  {/if}
  {#if change.busy && !change.question}<p class="dim" role="status">Changing the sandbox…</p>{/if}
  <ProblemNote problem={change.problem} />
  <ChangeQuestion {change} sandbox={sandbox.name} />
</Section>
