<!-- @component Binds its content to one machine for good. Key it by the location, so that another machine gets new content. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte'
  import { clientOf } from './client'
  import { setClient } from './context'

  let { location, children }: { location: string; children: Snippet } = $props()

  setClient(clientOf(untrack(() => location)))
</script>

{@render children()}
