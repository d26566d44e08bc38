<!-- @component The settings that belong to this desktop, and not to the service. -->
<script lang="ts">
  import { onMount } from 'svelte'
  import type { Bridge, Habits } from '../api/desktop'
  import { Loaded, Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'

  let { bridge }: { bridge: Bridge } = $props()

  const habits = new Loaded<Habits>()
  const saving = new Task()
  let atLogin = $derived(habits.value?.startsAtLogin ?? false)
  let quietly = $derived(habits.value?.closesQuietly ?? false)

  const read = () => habits.load(() => bridge.Habits())

  async function save(change: () => Promise<void>) {
    await saving.run(change)
    await read()
  }

  onMount(read)
</script>

<svelte:window onfocus={read} />

<Section title="This desktop">
  <label class="row tight">
    <input
      type="checkbox"
      bind:checked={atLogin}
      onchange={() => save(() => bridge.SetStartsAtLogin(atLogin))}
    />
    Start Paddock when I log in
  </label>
  <p class="dim">It starts in the tray. Sandboxes stay stopped until you start them.</p>
  {#if habits.value && !habits.value.hasTray}
    <label class="row tight">
      <input
        type="checkbox"
        bind:checked={quietly}
        onchange={() => save(() => bridge.SetClosesQuietly(quietly))}
      />
      Keep running when the window is closed, without asking
    </label>
    <p class="dim">This desktop shows no tray icon. Open Paddock again to get the window back.</p>
  {/if}
  <ProblemNote problem={saving.problem ?? habits.problem} />
</Section>
