<script lang="ts" generics="Value extends string">
  interface Props {
    label: string
    value: Value
    options: [Value, string][]
    choose: (value: Value) => void
  }
  let { label, value, options, choose }: Props = $props()
</script>

<span>
  <select aria-label={label} bind:value={() => value, choose}>
    {#each options as [value, text], index (index)}<option {value}>{text}</option>{/each}
  </select>
</span>

<style>
  span {
    position: relative;
  }
  /* WebKitGTK would draw the system's own, whatever the colours. */
  select {
    max-width: 170px;
    padding: 6px 26px 6px 10px;
    text-overflow: ellipsis;
    appearance: none;
  }
  span::after {
    position: absolute;
    top: calc(50% - 2px);
    right: 10px;
    border: 4px solid transparent;
    border-top-color: var(--dim);
    content: '';
    pointer-events: none;
  }
</style>
