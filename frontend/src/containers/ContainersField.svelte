<!-- @component The row of New sandbox that gives it a Docker of its own. -->
<script lang="ts">
  import { service } from '../api/service.svelte'
  import Field from '../ui/Field.svelte'
  import { containersCost, containersUse, notOnCluster } from './words'

  let { containers = $bindable() }: { containers: boolean } = $props()
</script>

<Field label="">
  {#if service.remote?.service.cluster}
    <p class="dim">{notOnCluster}</p>
  {:else}
    <label class="row tight"><input type="checkbox" bind:checked={containers} /> Containers inside</label>
    <p class="dim">{containersUse} {containersCost}</p>
  {/if}
</Field>
