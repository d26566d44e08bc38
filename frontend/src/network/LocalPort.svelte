<!-- @component Makes a port of this computer answer on localhost inside a sandbox. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import { shownMachine } from '../api/shown.svelte'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { networkApi } from './calls'
  import { computerHost } from './hosts'

  let { sandbox }: { sandbox: string } = $props()

  const client = getClient()
  const id = $props.id()
  const adding = new Task()
  let port = $state<number | null>(null)

  function add(event: SubmitEvent) {
    event.preventDefault()
    return adding.run(async () => {
      await networkApi(client).putRule({
        sandbox,
        effect: 'allow',
        host: `${computerHost}:${port}`,
        local: true,
      })
      port = null
    })
  }
</script>

<form class="row" onsubmit={add}>
  <div class="grow">
    <label for={id}><b>A port of {shownMachine.title}</b></label>
    <p class="dim">Lets the sandbox use your database, say, at the same port on its own localhost.</p>
  </div>
  <input {id} class="mono" type="number" min="1" max="65535" placeholder="5432" bind:value={port} />
  <button disabled={port === null || adding.busy}>Put on localhost inside</button>
</form>
<ProblemNote problem={adding.problem} />

<style>
  input {
    width: 90px;
  }
</style>
