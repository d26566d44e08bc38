<script lang="ts">
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import { sandboxKey } from '../lib/storage'
  import { Removals } from '../lib/removals.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Removed from '../ui/Removed.svelte'
  import Section from '../ui/Section.svelte'
  import Visible from '../ui/Visible.svelte'
  import { SharesChange } from './change.svelte'
  import ChangeQuestion from './ChangeQuestion.svelte'
  import Globs from './Globs.svelte'
  import HidingStrength from './HidingStrength.svelte'
  import { firstFew, within } from './words'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  const change = new SharesChange(client, () => sandbox.name)
  const short = (path: string) => within(sandbox.folders[0]?.path ?? '', path)
  const masked = $derived(sandbox.covers.masked.map(short))
  const tracked = $derived(sandbox.covers.tracked?.map(short) ?? [])

  const hide = (glob: string) => change.make({ hide: [glob] })
  const removals = new Removals<string>({
    key: () => `${sandboxKey(sandbox)} hidden`,
    nameOf: (glob) => glob,
    holds: (glob) => sandbox.hide.includes(glob),
    remove: (glob) => change.make({ unhide: [glob] }),
    restore: hide,
  })
</script>

<Section title="Hidden files">
  <fieldset class="col" disabled={change.busy}>
    <Globs globs={sandbox.hide} add={hide} remove={(glob) => removals.remove(glob)} />
    <Removed {removals} />
  </fieldset>
  {#if masked.length}
    <p>
      Masked now: <code>
        <Visible text={firstFew(masked, 10, sandbox.covers.maskedCount)} kind="output" />
      </code>
    </p>
  {/if}
  {#if tracked.length}
    <p class="note warn">
      Git tracks <code><Visible text={firstFew(tracked, 10)} kind="output" /></code>: the agent can still read
      what is committed, and inside git shows a change.
    </p>
  {/if}
  <HidingStrength folders={sandbox.folders} />
  {#if change.busy && !change.question}<p class="dim" role="status">Changing the sandbox…</p>{/if}
  <ProblemNote problem={change.problem} />
  <ChangeQuestion {change} sandbox={sandbox.name} />
</Section>
