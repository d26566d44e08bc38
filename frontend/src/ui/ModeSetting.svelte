<!-- @component An approval mode that is saved as soon as it is picked. -->
<script lang="ts">
  import type { ApprovalMode } from '../api/types'
  import { modeHints, modes } from '../lib/modes'
  import { Loaded } from '../lib/task.svelte'
  import ProblemNote from './ProblemNote.svelte'
  import Segmented from './Segmented.svelte'

  let { mode, save }: { mode: ApprovalMode; save: (mode: ApprovalMode) => Promise<unknown> } = $props()

  const saved = $derived(mode)
  let shown = $derived(saved)
  const saving = new Loaded<unknown>()

  async function pick(next: ApprovalMode) {
    shown = next
    await saving.load(() => save(next))
    if (saving.problem) shown = saved
  }
</script>

<Segmented label="Commands" options={modes} bind:value={() => shown, pick} />
<p class="dim">{modeHints[shown]}</p>
<ProblemNote problem={saving.problem} />
