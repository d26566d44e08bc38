<!-- @component The tab's last line: the space that checkpoints take, and what they leave out. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'
  import { coalesce } from '../lib/coalesce'
  import { bytesOf, count, figure, tilde } from '../lib/format'
  import { Loaded } from '../lib/task.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import Budget from './Budget.svelte'
  import { historyApi, type SharedPath, type Protection } from './calls'
  import FootLink from './FootLink.svelte'
  import { omissions } from './omissions'
  import PathResults from './PathResults.svelte'
  import { type PathResult } from './words'

  let { sandbox, nameOf }: { sandbox: Sandbox; nameOf: (file: SharedPath) => string } = $props()

  const client = getClient()
  const loaded = new Loaded<Protection[]>()
  let open = $state(false)
  const name = untrack(() => sandbox.name)
  const load = coalesce(() => loaded.load(() => historyApi(client).protection(name)), 500)
  const news = $derived(`${service.epoch} ${sandbox.history.revision} ${sandbox.history.problem} ${open}`)
  $effect(() => {
    void news
    untrack(load)
  })

  const folders = $derived(loaded.value ?? [])
  const sum = (of: (folder: Protection) => number) => folders.reduce((total, folder) => total + of(folder), 0)
  const more = $derived(sum(({ more }) => more))
  const leftOut = $derived(
    folders.flatMap(({ folder, unprotected }) =>
      unprotected.map(({ path, reason }): PathResult => ({
        path: nameOf({ folder, path }),
        word: omissions[reason],
        tone: reason === 'hidden' || reason === 'ignored' ? undefined : 'warn',
      })),
    ),
  )
</script>

<FootLink
  lead={loaded.value &&
    `Checkpoints use ${bytesOf(
      sum(({ used }) => used),
      sum(({ budget }) => budget),
    )} ·`}
  text={leftOut.length ? `${count(leftOut.length + more, 'path')} left out` : 'What is protected'}
  onclick={() => (open = true)}
/>
{#if open}
  <Dialog title="Space and protection" width={600} close={() => (open = false)}>
    <ProblemNote problem={loaded.problem} retry={load} />
    {#each folders as protection (protection.folder)}
      <div class="col tight">
        <h3><Visible text={tilde(protection.folder, service.userHome)} /></h3>
        <Budget sandbox={name} {protection} />
      </div>
    {/each}
    <p class="dim">Above the budget, old checkpoints are pruned. The one before a mass deletion never is.</p>
    <p>
      Checkpoints hold files of any size, whether or not git ignores them. They leave out hidden files, files
      that hold keys, dependency folders of which the sandbox has its own, and tools’ caches.
    </p>
    {#if leftOut.length}
      <h3>Left out: no undo can bring these back</h3>
      <PathResults label="Left out" items={leftOut} resultOf={(result) => result} />
    {/if}
    {#if more}<p class="dim">And {figure(more)} more.</p>{/if}
  </Dialog>
{/if}
