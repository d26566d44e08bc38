<!-- @component The answers for the ticked hosts of a card. -->
<script lang="ts">
  import { clientOf } from '../api/client'
  import { service } from '../api/service.svelte'
  import type { Answer, Approval } from '../api/types'
  import DenyForm from './DenyForm.svelte'
  import { draftOf } from './draft'
  import type { Guard } from './guard.svelte'
  import { chooseHost, chosenHosts } from './left-out'

  let { approval, guard }: { approval: Approval; guard: Guard } = $props()

  const draft = $derived(draftOf(approval))
  const denying = $derived(draft.open === 'reason')
  const chosen = $derived(chosenHosts(approval))
  const all = $derived(approval.hosts?.length ?? 0)
  const held = $derived(guard.held || !chosen.length)

  function answer(body: Answer) {
    const [card, hosts, typed] = [approval, chosen, draft]
    // To the service, no hosts would mean all of them.
    if (!hosts.length) return
    guard.send(async () => {
      await clientOf(card.location).answer(card.id, { ...body, hosts })
      await service.until(card.location, ({ approvals }) =>
        approvals.every(
          ({ id, hosts: waiting }) => id !== card.id || !waiting?.some((host) => hosts.includes(host)),
        ),
      )
      // Those that were left out are the next question.
      card.hosts?.forEach((host) => chooseHost(card, host, true))
      if (body.verdict === 'deny') typed.reason = ''
      if (!typed.reason) typed.open = undefined
    })
  }
</script>

<div class="row wrap">
  <button class="primary" aria-disabled={held} onclick={() => answer({ verdict: 'allow' })}>
    Allow until it stops
  </button>
  <button aria-disabled={held} onclick={() => answer({ verdict: 'allow', always: true })}>
    Always allow
  </button>
  <span class="grow dim" role="status">
    {#if chosen.length < all}For {chosen.length} of {all}; the rest keep waiting.{/if}
  </span>
  <button aria-expanded={denying} onclick={() => (draft.open = denying ? undefined : 'reason')}>
    Deny, and say why…
  </button>
</div>
{#if denying}
  <DenyForm
    bind:reason={draft.reason}
    {held}
    offerAlways
    deny={(reason, always) => answer({ verdict: 'deny', reason, always })}
  />
  <p class="small dim">Deny lasts until the sandbox stops. Always deny stores a rule.</p>
{/if}
