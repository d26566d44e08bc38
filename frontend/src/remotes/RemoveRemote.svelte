<!-- @component Forgets a remote, and cleans a cluster's namespace if the person wants that. -->
<script lang="ts">
  import { toProblem } from '../api/problem'
  import { local, shownMachine } from '../api/shown.svelte'
  import type { Remote } from '../api/types'
  import { pageHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import { remotesApi } from './calls'
  import { isCluster } from './cluster'
  import { isPaired } from './words'

  let { remote, sandboxes }: { remote: Remote; sandboxes: string[] } = $props()

  const cluster = $derived(isCluster(remote.address))
  let clean = $state(false)
  let refused = $state(false)
  let force = $state(false)

  async function remove() {
    const { name } = remote
    try {
      await remotesApi.remove(name, { clean, force: clean && force })
    } catch (thrown) {
      const problem = toProblem(thrown)
      if (problem.code !== 'unapplied') throw thrown
      refused = true
      throw { ...problem, next: 'Bring that work back first, or choose to lose it.' }
    }
    if (shownMachine.location === name) router.replace(pageHref('settings', local))
  }
</script>

<Confirm
  opener="Remove…"
  title="Remove {remote.name}?"
  verb={clean ? 'Delete and remove' : 'Remove'}
  action={remove}
>
  {#if clean}
    <p>All sandboxes, checkpoints and keys in its namespace are deleted, for everyone who uses it.</p>
  {:else}
    <p>
      This computer forgets the {cluster ? 'cluster' : 'server'}. Its sandboxes run on there, with the copies
      of your folders and the keys that you gave it.
    </p>
  {/if}
  {#if sandboxes.length}<p>Apply their work first, or remove them: <b>{sandboxes.join(', ')}</b>.</p>{/if}
  {#if cluster}
    <label class="row tight">
      <input type="checkbox" bind:checked={clean} /> Delete all that Paddock has made in the namespace
    </label>
  {/if}
  {#if clean && refused}
    <label class="row tight danger">
      <input type="checkbox" bind:checked={force} /> Lose any work that is there
    </label>
  {/if}
  {#if isPaired(remote)}<p class="dim">To add it again, you need a new pairing URL.</p>{/if}
</Confirm>
