<!-- @component Switches the Agent tab between a sandbox's terminal agent and the built-in one. Both run on meanwhile. -->
<script lang="ts">
  import Segmented from '../ui/Segmented.svelte'
  import { builtIn } from './calls'
  import type { ChatMemory } from './memory.svelte'

  let { title, memory }: { title: string; memory: ChatMemory } = $props()
</script>

<div>
  <Segmented
    label="Agent"
    options={[
      { value: 'terminal', label: title },
      { value: 'chat', label: builtIn.title },
    ]}
    bind:value={() => (memory.chosen ? 'chat' : 'terminal'), (value) => (memory.chosen = value === 'chat')}
  />
</div>

<style>
  div {
    padding: 6px 20px 0;
  }
</style>
