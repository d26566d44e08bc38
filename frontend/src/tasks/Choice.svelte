<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'

  interface Props {
    label: string
    options: { value: string; label: string }[]
    value: string
  }
  let { label, options, value = $bindable() }: Props = $props()
</script>

<span>
  <select aria-label={label} bind:value>
    {#each options as option (option.value)}<option value={option.value}>{option.label}</option>{/each}
  </select>
  <ChevronDown size={14} aria-hidden="true" />
</span>

<style>
  span {
    position: relative;
    display: inline-flex;
    align-items: center;
    width: fit-content;
  }
  select {
    max-width: 220px;
    padding: 6px 26px 6px 10px;
    text-overflow: ellipsis;
    appearance: none;
    field-sizing: content;
    cursor: pointer;
  }
  span :global(svg) {
    position: absolute;
    right: 8px;
    pointer-events: none;
  }
</style>
