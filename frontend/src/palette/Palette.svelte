<!-- @component Opens the command palette on its keys. -->
<script lang="ts">
  import type { State } from '../api/types'
  import PaletteDialog from './PaletteDialog.svelte'
  import { asksForPalette, palette } from './state.svelte'

  let { whole }: { whole: State } = $props()

  function toggle(event: KeyboardEvent) {
    // Leaving the page would throw away what another dialog holds.
    if (!event.key || !asksForPalette(event) || (!palette.open && document.querySelector('dialog[open]')))
      return
    event.preventDefault()
    event.stopPropagation()
    if (!event.repeat) palette.open = !palette.open
  }
</script>

<svelte:window onkeydowncapture={toggle} />
{#if palette.open}<PaletteDialog {whole} close={() => (palette.open = false)} />{/if}
