<!-- @component Asks for the reason of a denial. -->
<script lang="ts">
  interface Props {
    reason: string
    held: boolean
    offerAlways?: boolean
    deny: (reason: string, always: boolean) => void
  }
  let { reason = $bindable(), held, offerAlways = false, deny }: Props = $props()

  // A card that is drawn anew takes the keyboard back, but not from a terminal.
  function takeFocus(input: HTMLElement) {
    const active = document.activeElement
    if (active === document.body || input.closest('article')?.contains(active)) input.focus()
  }
</script>

<!-- Enter in the field clicks the first button. -->
<form class="row" onsubmit={(event) => event.preventDefault()}>
  <input
    class="grow"
    aria-label="Reason"
    placeholder="What should it do instead? The agent is told this."
    bind:value={reason}
    {@attach takeFocus}
  />
  <button class="danger" aria-disabled={held} onclick={() => deny(reason.trim(), false)}> Deny </button>
  {#if offerAlways}
    <button class="danger" aria-disabled={held} onclick={() => deny(reason.trim(), true)}>
      Always deny
    </button>
  {/if}
</form>
