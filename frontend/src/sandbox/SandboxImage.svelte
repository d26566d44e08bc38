<script lang="ts">
  import { call, named } from '../api/client'
  import { getClient } from '../api/context'
  import type { Sandbox } from '../api/types'
  import Confirm from '../ui/Confirm.svelte'
  import Section from '../ui/Section.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  let image = $state('')

  async function change() {
    const body = { image: image.trim(), confirmed: true }
    await call(client.http().PUT('/v1/local/sandboxes/{name}/image', { ...named(sandbox.name), body }))
    image = ''
  }
</script>

<Section title="Image">
  <div class="row">
    <code class="grow">{sandbox.image}</code>
    <Confirm opener="Change image…" title="Move {sandbox.name} to another image?" verb="Move" action={change}>
      <label class="col tight">
        Image
        <input type="text" placeholder="The newest from set-up" spellcheck="false" bind:value={image} />
      </label>
      <p>Its programs end, and what was installed outside its home folder is gone.</p>
      <p>Its home folder, with logins and conversations, and its shared folders stay.</p>
    </Confirm>
  </div>
</Section>

<style>
  code {
    overflow-wrap: anywhere;
  }
</style>
