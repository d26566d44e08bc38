<!-- @component What a sandbox does not see of the keys in its folders. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { SharesChange } from './change.svelte'
  import ChangeQuestion from './ChangeQuestion.svelte'
  import KeyFiles from './KeyFiles.svelte'
  import ShownFiles from './ShownFiles.svelte'

  /** Whole lists every file, and those that were let in. */
  let { sandbox, whole = false }: { sandbox: Sandbox; whole?: boolean } = $props()

  const client = getClient()
  const change = new SharesChange(client, () => sandbox.name)
  const top = $derived(sandbox.folders[0]?.path ?? '')
  const exposed = $derived(sandbox.isolation === 'host')
</script>

<KeyFiles
  paths={(exposed ? sandbox.covers.exposed : sandbox.covers.keptOut) ?? []}
  total={sandbox.covers.keptOutCount}
  few={whole ? 100 : 3}
  {top}
  {exposed}
  disabled={change.busy}
  show={(path) => change.make({ show: [path] })}
/>
{#if whole}
  <ShownFiles entries={sandbox.show ?? []} {top} unshow={(entry) => change.make({ unshow: [entry] })} />
{/if}
<ProblemNote problem={change.problem} />
<ChangeQuestion {change} sandbox={sandbox.name} />
