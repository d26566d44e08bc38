<!-- @component A folder's row: its path, its mode, and a way to take it out. -->
<script lang="ts">
  import { shownMachine } from '../api/shown.svelte'
  import type { Folder } from '../api/types'
  import Segmented from '../ui/Segmented.svelte'
  import Visible from '../ui/Visible.svelte'
  import { modesFor } from './words'

  interface Props {
    folder: Folder
    shown: string
    host: boolean
    /** Whether it travels to a remote, where it cannot be live. */
    sent: boolean
    setMode: (mode: Folder['mode']) => unknown
    remove: () => unknown
    /** Set for one that is shared already, and so can be given a new path. */
    move?: () => unknown
  }
  let { folder, shown, host, sent, setMode, remove, move }: Props = $props()

  // Shown while a change is under way, so that a refused one moves the control back.
  let asked = $state<Folder['mode']>()

  async function pick(mode: Folder['mode']) {
    asked = mode
    await setMode(mode)
    asked = undefined
  }
</script>

<div class="row">
  <code class="grow"><Visible text={shown} kind="output" /></code>
  {#if shownMachine.remote && !sent}<span class="tag">On {shownMachine.remote}</span>
  {:else if folder.from}<span class="dim small clip">from <Visible text={folder.from} /></span>{/if}
  {#if move}<button type="button" class="quiet" aria-label="New path for {shown}" onclick={move}>
      New path…
    </button>{/if}
  {#if folder.gitOf}
    <span class="tag">{folder.mode === 'ro' ? 'Read-only' : 'Live'}</span>
  {:else}
    <Segmented
      label="Access to {shown}"
      options={modesFor(host, sent)}
      bind:value={() => asked ?? folder.mode, pick}
    />
  {/if}
  <button type="button" class="quiet" aria-label="Remove {shown}" onclick={remove}>×</button>
</div>
