<!-- @component Chooses which sandboxes get a key. -->
<script lang="ts">
  import Segmented from '../ui/Segmented.svelte'

  interface Props {
    sandboxes: string[]
    limited: boolean
    chosen: string[]
  }
  let { sandboxes, limited = $bindable(), chosen = $bindable() }: Props = $props()

  function toggle(name: string, on: boolean) {
    chosen = sandboxes.filter((other) => (other === name ? on : chosen.includes(other)))
  }
</script>

<Segmented
  label="Granted to"
  options={[
    { value: 'every', label: 'Every sandbox' },
    { value: 'chosen', label: 'Only those chosen' },
  ]}
  bind:value={() => (limited ? 'chosen' : 'every'), (value) => (limited = value === 'chosen')}
/>
{#if limited}
  <div class="row wrap" role="group" aria-label="Sandboxes that get it">
    {#each sandboxes as name (name)}
      <label class="row tight">
        <input type="checkbox" bind:checked={() => chosen.includes(name), (on) => toggle(name, on)} />
        {name}
      </label>
    {:else}
      <span class="dim">There is no sandbox to choose yet.</span>
    {/each}
  </div>
{/if}

<style>
  div {
    gap: 4px 16px;
    padding: 4px 0;
  }
</style>
