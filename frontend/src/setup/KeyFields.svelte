<script lang="ts">
  import type { Agent } from '../api/types'
  import Field from '../ui/Field.svelte'

  let {
    agent,
    key = $bindable(),
    baseUrl = $bindable(),
  }: { agent: Agent; key: string; baseUrl: string } = $props()
  const id = $props.id()
</script>

<Field label="API key" control="{id}-key">
  <input
    id="{id}-key"
    type="password"
    autocomplete="off"
    placeholder={agent.hasKey ? 'A key is stored. Type here to replace it.' : agent.keyName}
    bind:value={key}
  />
  <p class="dim">The key is kept in a file that only you can read, and never enters a sandbox.</p>
</Field>
<Field label="Base URL" control="{id}-url">
  <input
    id="{id}-url"
    inputmode="url"
    autocomplete="off"
    spellcheck="false"
    placeholder="Optional"
    bind:value={baseUrl}
  />
  <p class="dim">Only if you reach the model through a gateway.</p>
</Field>
