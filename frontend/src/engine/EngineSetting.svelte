<!-- @component Chooses the default engine, if there is more than one. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import ModeSetting from '../ui/ModeSetting.svelte'
  import Section from '../ui/Section.svelte'
  import { engineOptions, enginesApi, type Choice } from './calls'
  import { hasChoice, loadEngines } from './engines.svelte'

  let { changed }: { changed: () => void } = $props()

  const client = getClient()
  const engines = loadEngines(client)
  const each = 'Each engine needs its own image, and a sandbox stays on the one it was made on.'
  const stronger = $derived(
    engines.value?.present.includes('machine')
      ? 'Sandboxes share the computer’s kernel, which in a Podman machine they do not.'
      : '',
  )
  const hints: Record<Choice, string> = $derived({
    podman: `Recommended, as it needs no root. ${stronger} ${each}`,
    machine: `A virtual machine, so that sandboxes do not share the computer’s kernel. It downloads about 1 GB, may take half of the memory, and makes shared folders slower. ${each}`,
    docker: `${stronger} ${each}`,
  })

  async function save(engine: Choice) {
    engines.value = await enginesApi(client).choose(engine)
    changed()
  }
</script>

{#if engines.value && engines.value.default !== 'kubernetes' && hasChoice(engines.value)}
  <Section title="Engine of new sandboxes">
    <ModeSetting
      label="Engine"
      options={engineOptions(engines.value)}
      {hints}
      mode={engines.value.default}
      {save}
    />
  </Section>
{/if}
