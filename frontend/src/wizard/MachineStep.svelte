<script lang="ts">
  import { service } from '../api/service.svelte'
  import MachineChoice from '../remotes/MachineChoice.svelte'
  import Actions from '../ui/Actions.svelte'
  import Heading from './Heading.svelte'

  let { next }: { next: () => void } = $props()

  let adding = $state(false)
</script>

<Heading title="Where should agents run?">You can choose again for each sandbox.</Heading>
<MachineChoice page="" full bind:adding added={next} />
<Actions>
  <span class="grow"></span>
  <button class="primary" disabled={adding || !service.online} onclick={next}>Continue</button>
</Actions>
