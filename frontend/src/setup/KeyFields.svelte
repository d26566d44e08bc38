<script lang="ts">
  import { shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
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
  <p class="dim">
    It serves every sandbox and never enters one. It is kept in
    {service.state?.keys.keyring ? 'the system keyring' : 'a file that only you can read'}{shownMachine.remote
      ? ` on ${shownMachine.remote}`
      : ''}.
    {#if agent.keepsLogin}Where {agent.title} is logged in, it stays on that login.{/if}
  </p>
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
