<script lang="ts">
  import type { Sandbox, State } from '../api/types'

  let { app, sandbox }: { app: State; sandbox: Sandbox } = $props()
</script>

<p>{sandbox.name} {app.service.version}</p>
