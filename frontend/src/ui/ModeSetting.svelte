<!-- @component A mode that is saved as soon as it is picked. -->
<script lang="ts" generics="Mode extends string">
  import { Loaded } from '../lib/task.svelte'
  import ProblemNote from './ProblemNote.svelte'
  import Segmented from './Segmented.svelte'

  interface Props {
    label: string
    options: { value: Mode; label: string }[]
    hints: Record<Mode, string>
    mode: Mode
    save: (mode: Mode) => Promise<unknown>
  }
  let { label, options, hints, mode, save }: Props = $props()

  const saved = $derived(mode)
  let shown = $derived(saved)
  const saving = new Loaded<unknown>()

  async function pick(next: Mode) {
    shown = next
    await saving.load(() => save(next))
    if (saving.problem) shown = saved
  }
</script>

<Segmented {label} {options} bind:value={() => shown, pick} />
<p class="dim">{hints[shown]}</p>
<ProblemNote problem={saving.problem} />
