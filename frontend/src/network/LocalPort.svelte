<!-- @component Makes a port of this computer answer on localhost inside a sandbox. -->
<script lang="ts">
  import { shownMachine } from '../api/shown.svelte'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import PutOnLocalhost from './PutOnLocalhost.svelte'

  let { sandbox }: { sandbox: string } = $props()

  const id = $props.id()
  const adding = new Task()
  let putting = $state<PutOnLocalhost>()
  let port = $state<number | null>(null)

  function add(event: SubmitEvent) {
    event.preventDefault()
    if (port !== null) void putting?.put(port)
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
<PutOnLocalhost bind:this={putting} {sandbox} task={adding} done={() => (port = null)} />
<ProblemNote problem={adding.problem} />

<style>
  input {
    width: 90px;
  }
</style>
