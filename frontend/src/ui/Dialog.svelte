<!--
@component The one modal dialog, which is open for as long as it is in the page.
The focus goes to what has data-autofocus, or else to the first field or to Cancel, and returns afterwards.
-->
<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    title: string
    /** Called for Escape and Cancel. It must take the dialog out of the page. */
    close: () => void
    /** Makes the dialog a form, so that Enter submits it. */
    submit?: () => unknown
    /** Work is under way that closing would not stop, so it stays open. */
    locked?: boolean
    /** Names long work that goes on if it is closed. It then offers no Cancel, and says so. */
    working?: string
    /** By default Cancel beside other buttons, and Close alone. */
    closeLabel?: string
    width?: number
    /** Shows it below this element like a menu: no heading or buttons, and a click outside closes it. */
    below?: Element
    children: Snippet
    /** Shown beside the buttons, and announced when it changes. */
    status?: string | Snippet
    /** The buttons after Cancel. */
    actions?: Snippet
  }
  let {
    title,
    close,
    submit,
    locked = false,
    working,
    closeLabel,
    width = 440,
    below,
    children,
    status,
    actions,
  }: Props = $props()

  const anchor = $derived(below?.getBoundingClientRect())

  function show(dialog: HTMLDialogElement) {
    const opener = document.activeElement
    dialog.showModal()
    const find = (selector: string) => dialog.querySelector<HTMLElement>(selector)
    const first = find('[data-autofocus]') ?? find('input, [tabindex="0"], [data-close]')
    first?.focus()
    return () => {
      if (opener instanceof HTMLElement) queueMicrotask(() => opener.focus())
    }
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault()
    submit?.()
  }
</script>

{#snippet content()}
  <h2>{title}</h2>
  {@render children()}
  <div class="row">
    <p class={['grow', { dim: working || typeof status === 'string' }]} role="status">
      {#if working}{working} Closing does not stop it.{:else if typeof status === 'string'}{status}{:else}{@render status?.()}{/if}
    </p>
    <button type="button" data-close disabled={locked} onclick={() => close()}>
      {closeLabel ?? (actions && !working ? 'Cancel' : 'Close')}
    </button>
    {@render actions?.()}
  </div>
{/snippet}

<dialog
  class={['card', anchor ? 'anchored' : 'centred col']}
  aria-label={title}
  style:width="{width}px"
  style:left={anchor && `min(${anchor.left}px, 100vw - ${width + 16}px)`}
  style:--top={anchor && `${anchor.bottom + 4}px`}
  onclose={() => close()}
  oncancel={(event) => locked && event.preventDefault()}
  onclick={({ target, currentTarget }) => anchor && target === currentTarget && close()}
  {@attach show}
>
  {#if anchor}
    <div class="col menu">{@render children()}</div>
  {:else if submit}
    <form {onsubmit}>{@render content()}</form>
  {:else}
    {@render content()}
  {/if}
</dialog>

<style>
  dialog {
    color: inherit;
  }
  .centred {
    max-height: min(640px, 100vh - 40px);
    margin: auto;
    padding: 20px;
    overflow-wrap: anywhere;
  }
  .centred::backdrop {
    background: rgb(0 0 0 / 45%);
  }
  .anchored {
    top: var(--top);
    padding: 0;
    box-shadow: 0 8px 28px rgb(0 0 0 / 18%);
  }
  .anchored::backdrop {
    background: none;
  }
  /* It has the padding, so that only a click outside has the dialog itself as its target. */
  .menu {
    gap: 8px;
    max-height: min(560px, 100vh - var(--top) - 16px);
    padding: 10px;
  }
  form {
    display: contents;
  }
  h2 {
    font-size: 15px;
  }
</style>
