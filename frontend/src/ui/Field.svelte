<!-- @component A form's row. Without a control to label, the content must name itself. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  let { label, control, children }: { label: string; control?: string; children: Snippet } = $props()
</script>

<div class="field">
  <svelte:element this={control ? 'label' : 'span'} class="label dim" for={control}>{label}</svelte:element>
  <div class="col tight grow">{@render children()}</div>
</div>

<style>
  .field {
    display: flex;
    gap: 10px;
  }
  .label {
    flex: none;
    width: 84px;
    padding-top: 6px;
  }
</style>
