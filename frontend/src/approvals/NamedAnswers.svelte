<!-- @component The two answers of a card that names them itself, such as Keep and Discard. -->
<script lang="ts">
  import { clientOf } from '../api/client'
  import type { Approval } from '../api/types'
  import type { Guard } from './guard.svelte'
  import { acceptPage } from './page.svelte'

  let { approval, guard }: { approval: Approval; guard: Guard } = $props()

  const accept = () =>
    approval.kind === 'url'
      ? acceptPage(approval)
      : clientOf(approval.location).answer(approval.id, { verdict: 'allow' })
  const refuse = () => clientOf(approval.location).answer(approval.id, { verdict: 'deny' })
</script>

<div class="row wrap">
  <button
    class={{ primary: approval.kind === 'url' }}
    aria-disabled={guard.held}
    onclick={() => guard.send(accept)}
  >
    {approval.accept}
  </button>
  <button aria-disabled={guard.held} onclick={() => guard.send(refuse)}>
    {approval.refuse ?? 'Deny'}
  </button>
</div>
