<!-- @component Offers the saved images in New sandbox, if there are any. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import { Loaded } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import { storageApi, type SavedImage } from './calls'

  let { image = $bindable(), engine }: { image: string; engine?: string } = $props()

  const client = getClient()
  const saved = new Loaded<SavedImage[]>()
  const names = $derived(saved.value?.map(({ name }) => name) ?? [])

  const load = () => saved.load(() => storageApi(client).savedImages(engine))

  $effect(() => {
    if (service.online) void load()
  })
</script>

{#if names.length}
  <Field label="Start from" control="saved-image">
    <select id="saved-image" bind:value={image}>
      <option value="">The image from set-up</option>
      {#each names as name (name)}<option value={name}>{name} (saved)</option>{/each}
      {#if image && !names.includes(image)}<option value={image}>{image}</option>{/if}
    </select>
  </Field>
{:else if saved.problem && saved.problem.code !== 'no_engine'}
  <!-- The form itself tells of an engine that does not answer. -->
  <Field label="Start from">
    <p class="row dim">
      The saved images could not be listed. <button type="button" onclick={load}>List them again</button>
    </p>
  </Field>
{/if}

<style>
  select {
    width: fit-content;
    max-width: 100%;
  }
</style>
