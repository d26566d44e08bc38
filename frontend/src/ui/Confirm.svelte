<!-- @component A button that asks before it acts. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { Task } from '../lib/task.svelte'
  import Dialog from './Dialog.svelte'
  import ProblemNote from './ProblemNote.svelte'

  interface Props {
    opener: string
    title: string
    verb: string
    action: () => Promise<unknown>
    children: Snippet
  }
  let { opener, title, verb, action, children }: Props = $props()

  let open = $state(false)
  const task = new Task()

  async function confirm() {
    await task.run(async () => {
      await action()
      close()
    })
    // It may have been closed meanwhile, and silence would read as success.
    if (task.problem) open = true
  }

  function close() {
    open = false
    task.problem = undefined
  }
</script>

<button type="button" class="danger" onclick={() => (open = true)}>{opener}</button>
{#if open}
  <Dialog {title} {close} working={task.busy ? 'Under way…' : ''}>
    {@render children()}
    <ProblemNote problem={task.problem} />
    {#snippet actions()}
      <button type="button" class="danger" disabled={task.busy} onclick={confirm}>{verb}</button>
    {/snippet}
  </Dialog>
{/if}
