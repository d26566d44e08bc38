<!-- @component Each version of one file that a checkpoint holds. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { fileSize } from '../files/size'
  import { moment } from '../lib/format'
  import { Loaded } from '../lib/task.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import { historyApi, type Checkpoint, type FileVersion, type SharedPath } from './calls'
  import RowList from './RowList.svelte'
  import { titleOf } from './timeline'

  interface Props {
    sandbox: string
    file: SharedPath
    name: string
    choose: (from: Checkpoint) => void
    close: () => void
  }
  let { sandbox, file, name, choose, close }: Props = $props()

  const client = getClient()
  const versions = new Loaded<FileVersion[]>()
  const load = () => versions.load(() => historyApi(client).versions(sandbox, file))
  untrack(load)
</script>

<Dialog title="Versions" width={600} {close}>
  <p class="dim">Choose the version of <b><Visible text={name} /></b> to put back. No other file changes.</p>
  <ProblemNote problem={versions.problem} retry={load} />
  {#if versions.value?.length}
    <div class="card">
      <RowList
        label="Versions"
        items={versions.value}
        height={42}
        press={({ checkpoint }) => choose(checkpoint)}
      >
        {#snippet row({ checkpoint, size, bySandbox })}
          <div class="grow">
            <p class="clip"><Visible text={titleOf(checkpoint)} /></p>
            <p class="small dim">{moment(checkpoint.time)} · {fileSize(size)}</p>
          </div>
          {#if !bySandbox && checkpoint.kind !== 'after-undo'}<span class="tag">yours</span>{/if}
        {/snippet}
      </RowList>
    </div>
  {:else if versions.value}
    <p>No checkpoint holds this file yet.</p>
  {/if}
</Dialog>

<style>
  .card {
    display: flex;
    flex-direction: column;
    min-height: 52px;
    padding: 4px;
  }
</style>
