<!-- @component Asks before Quit, and before closing the window where no tray would bring it back. -->
<script lang="ts">
  import type { Bridge } from '../api/desktop'
  import { Task } from '../lib/task.svelte'
  import QuitEffects from '../settings/QuitEffects.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'

  let { bridge, how, closed }: { bridge: Bridge; how: 'close' | 'quit'; closed: () => void } = $props()

  const title = $derived(how === 'quit' ? 'Quit Paddock?' : 'Keep Paddock running?')
  const quitting = new Task()
  let always = $state(false)

  async function keepRunning() {
    if (always) await bridge.SetClosesQuietly(true)
    closed()
    await bridge.Hide()
  }
</script>

<Dialog {title} close={closed} working={quitting.busy ? 'Quitting…' : ''}>
  {#if how === 'close'}
    <p>
      This desktop shows no tray icon. Paddock can run on without its window: agents keep working and
      notifications still come. Open Paddock again to get the window back.
    </p>
    <label class="row tight"><input type="checkbox" bind:checked={always} /> Always keep it running</label>
    <h3>If you quit instead</h3>
  {/if}
  <QuitEffects closing={how === 'close'} />
  <ProblemNote problem={quitting.problem} />
  {#snippet actions()}
    <button
      type="button"
      class="danger"
      disabled={quitting.busy}
      onclick={() => quitting.run(() => bridge.Quit())}
    >
      Quit
    </button>
    {#if how === 'close'}
      <button type="button" class="primary" data-autofocus disabled={quitting.busy} onclick={keepRunning}>
        Keep running
      </button>
    {/if}
  {/snippet}
</Dialog>

<style>
  h3 {
    margin: 6px 0 0;
    font-size: inherit;
  }
</style>
