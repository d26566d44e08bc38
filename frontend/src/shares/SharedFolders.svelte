<script lang="ts">
  import type { Sandbox, State } from '../api/types'
  import { tilde } from '../lib/format'
  import Section from '../ui/Section.svelte'

  let { app, sandbox }: { app: State; sandbox: Sandbox } = $props()
</script>

<Section title="Folders">
  {#each sandbox.folders as folder (folder.path)}
    <div class="row">
      <code class="grow">{tilde(folder.path, app.service.userHome)}</code><span class="tag">
        {folder.mode === 'ro' ? 'Read-only' : 'Live'}
      </span>
    </div>
  {/each}
</Section>
