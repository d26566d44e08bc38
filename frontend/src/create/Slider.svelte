<script lang="ts">
  import Field from '../ui/Field.svelte'
  import type { Range } from './form'

  let {
    label,
    range,
    text,
    value = $bindable(),
  }: { label: string; range: Range; text: string; value: number } = $props()
  const id = $props.id()
  const filled = $derived(range.max > range.min ? (value - range.min) / (range.max - range.min) : 1)
</script>

<Field {label} control={id}>
  <div class="row">
    <input
      {id}
      type="range"
      class="grow"
      min={range.min}
      max={range.max}
      step={range.step}
      aria-valuetext={text}
      style:--filled="{filled * 100}%"
      bind:value
    />
    <span class="small">{text}</span>
  </div>
</Field>

<style>
  span {
    width: 104px;
  }
  input {
    height: 30px;
    border-radius: 7px;
    background: linear-gradient(to right, var(--accent) var(--filled), var(--line) 0) center / 100% 5px
      no-repeat;
    appearance: none;
    cursor: pointer;
  }
  input::-webkit-slider-thumb {
    width: 15px;
    height: 15px;
    border: 2px solid var(--accent);
    border-radius: 50%;
    background: var(--card);
    box-shadow: none;
    appearance: none;
  }
</style>
