<!-- @component Asks for the new path of a shared folder that the person has moved. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { bridge } from '../api/desktop'
  import { service } from '../api/service.svelte'
  import { shownMachine } from '../api/shown.svelte'
  import type { Folder, Sandbox } from '../api/types'
  import { tilde } from '../lib/format'
  import { Task } from '../lib/task.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import { sharesApi } from './calls'

  let { sandbox, folder, closed }: { sandbox: Sandbox; folder: Folder; closed: () => void } = $props()

  const client = getClient()
  const moving = new Task()
  const onServer = $derived(!!shownMachine.remote && !folder.sent)
  const restarts = $derived(sandbox.state === 'running')
  let to = $state(untrack(() => sandbox.moved?.find(({ path }) => path === folder.path)?.to ?? ''))

  const pick = () => moving.run(async () => (to = (await bridge?.PickFolder()) || to))

  function submit() {
    return moving.run(async () => {
      await sharesApi(client).move(sandbox.name, {
        from: folder.path,
        to: to.trim(),
        onServer,
        confirmed: restarts,
      })
      closed()
    })
  }
</script>

<Dialog
  title="Where is the folder now?"
  close={closed}
  {submit}
  locked={moving.busy}
  status={moving.busy ? 'Changing the sandbox…' : ''}
>
  <p>
    If you have moved or renamed <code>
      <Visible text={tilde(folder.path, service.userHome)} kind="output" />
    </code>, give its new path. Its checkpoints {folder.mode === 'copy' ? 'and the work in its copy ' : ''}go
    along, and no file is moved.
  </p>
  <div class="row">
    <input class="mono grow" aria-label="New path" autocomplete="off" spellcheck="false" bind:value={to} />
    {#if bridge && !onServer}<button type="button" onclick={pick}>Choose…</button>{/if}
  </div>
  {#if restarts}<p class="dim">This restarts {sandbox.name}, so the programs that run in it end.</p>{/if}
  <ProblemNote problem={moving.problem} />
  {#snippet actions()}
    <button class="primary" disabled={moving.busy || !to.trim()}>Use this path</button>
  {/snippet}
</Dialog>
