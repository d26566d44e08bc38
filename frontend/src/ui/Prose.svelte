<!-- @component A sentence from the service, whose `backticked` stretches are commands. One that has a control links to it. -->
<script lang="ts">
  import { service } from '../api/service.svelte'
  import { pointToControls } from '../lib/controls'
  import { router } from '../lib/router.svelte'
  import Visible from './Visible.svelte'

  let { text }: { text: string } = $props()

  // The wizard, and a window with no service, have no pages to point to.
  const scope = $derived(
    service.connected && service.whole?.settings.setUp
      ? {
          names: service.state?.sandboxes.map(({ name }) => name) ?? [],
          shown: router.route.page === 'sandbox' ? router.route.name : undefined,
        }
      : undefined,
  )

  function leaveDialog({ currentTarget }: { currentTarget: HTMLElement }) {
    const dialog = currentTarget.closest('dialog')
    dialog?.close()
  }
</script>

{#each pointToControls(text, scope) as stretch, index (index)}{#if stretch.kind === 'link'}<a
      href={stretch.href}
      onclick={leaveDialog}
    >
      {stretch.text}
    </a>{:else if stretch.kind === 'code'}<code>
      <Visible text={stretch.text} kind="output" />
    </code>{:else}<Visible text={stretch.text} kind="output" />{/if}{/each}

<style>
  a {
    color: inherit;
    font-weight: 600;
  }
  code {
    user-select: all;
    -webkit-user-select: all;
  }
</style>
