<!-- @component A setting that is on or off, and is saved at once. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { Loaded } from '../lib/task.svelte'
  import ProblemNote from './ProblemNote.svelte'

  interface Props {
    label: string
    on: boolean
    save: (on: boolean) => Promise<unknown>
    children: Snippet
  }
  let { label, on, save, children }: Props = $props()

  const saved = $derived(on)
  let shown = $derived(saved)
  const saving = new Loaded<unknown>()

  async function turn(wanted: boolean) {
    shown = wanted
    await saving.load(() => save(wanted))
    if (saving.problem) shown = saved
  }
</script>

<div class="col tight">
  <label class="row">
    <input type="checkbox" role="switch" bind:checked={() => shown, turn} /><b>{label}</b>
  </label>
  <p class="dim">{@render children()}</p>
</div>
<ProblemNote problem={saving.problem} />

<style>
  label {
    gap: 6px;
    width: fit-content;
  }
</style>
