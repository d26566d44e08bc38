<script lang="ts">
  import Field from '../ui/Field.svelte'
  import type { Range } from './form'

  let {
    label,
    range,
    text,
    stacked = false,
    value = $bindable(),
  }: { label: string; range: Range; text: string; stacked?: boolean; value: number } = $props()
  const id = $props.id()
  const filled = $derived(range.max > range.min ? (value - range.min) / (range.max - range.min) : 1)
</script>

{#snippet slider()}
  <input
    {id}
    type="range"
    class={{ grow: !stacked }}
    min={range.min}
    max={range.max}
    step={range.step}
    aria-valuetext={text}
    style:--filled="{filled * 100}%"
    bind:value
  />
{/snippet}

{#if stacked}
  <div class="stacked">
    <label for={id}>{label}</label><span class="small dim clip">{text}</span>{@render slider()}
  </div>
{:else}
  <Field {label} control={id}>
    <div class="row">{@render slider()}<span class="small beside">{text}</span></div>
  </Field>
{/if}

<style>
  .beside {
    width: 104px;
  }
  .stacked {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0 8px;
    align-items: baseline;
  }
  .stacked input {
    grid-column: span 2;
    width: 100%;
    height: 24px;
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
