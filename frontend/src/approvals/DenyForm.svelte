<!-- @component Asks for the reason of a denial. -->
<script lang="ts">
  interface Props {
    held: boolean
    offerAlways?: boolean
    deny: (event: MouseEvent, reason: string, always: boolean) => void
  }
  let { held, offerAlways = false, deny }: Props = $props()

  let reason = $state('')
</script>

<!-- Enter in the field clicks the first button. -->
<form class="row" onsubmit={(event) => event.preventDefault()}>
  <input
    class="grow"
    aria-label="Reason"
    placeholder="What should it do instead? The agent is told this."
    bind:value={reason}
    {@attach (input) => input.focus()}
  />
  <button class="danger" aria-disabled={held} onclick={(event) => deny(event, reason.trim(), false)}>
    Deny
  </button>
  {#if offerAlways}
    <button class="danger" aria-disabled={held} onclick={(event) => deny(event, reason.trim(), true)}>
      Always deny
    </button>
  {/if}
</form>
