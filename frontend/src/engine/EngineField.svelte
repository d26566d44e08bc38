<!-- @component Offers the other engines in New sandbox, if there are any. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import Field from '../ui/Field.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import { engineOptions, type Engine } from './calls'
  import { hasChoice, loadEngines } from './engines.svelte'

  /** Undefined until the person picks one. */
  let { engine = $bindable() }: { engine: Engine | undefined } = $props()

  const client = getClient()
  const engines = loadEngines(client)
</script>

{#if engines.value && hasChoice(engines.value)}
  {const fallback = $derived(engines.value.default)}
  <Field label="Engine">
    <Segmented
      label="Engine"
      options={engineOptions(engines.value)}
      bind:value={() => engine ?? fallback, (picked) => (engine = picked)}
    />
  </Field>
{/if}
