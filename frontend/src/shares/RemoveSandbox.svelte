<script lang="ts">
  import { getClient } from '../api/context'
  import { toProblem } from '../api/problem'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'
  import { pageHref, projectHref, sandboxHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import { projectOf } from '../tasks/projects'
  import Confirm from '../ui/Confirm.svelte'
  import { sharesApi } from './calls'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const client = getClient()
  const host = $derived(sandbox.isolation === 'host')
  let unapplied = $state(false)
  let engineAway = $state(false)
  let discard = $state(false)

  async function remove() {
    const { name, task } = sandbox
    const { folder, holder } = projectOf(sandbox)
    try {
      await sharesApi(client).removeSandbox(name, discard)
    } catch (thrown) {
      const problem = toProblem(thrown)
      unapplied = problem.code === 'unapplied'
      engineAway = problem.code === 'no_engine'
      // The next step that it names is the command line's.
      throw unapplied || engineAway ? { ...problem, next: undefined } : thrown
    }
    await service.until(client.location, ({ sandboxes }) => sandboxes.every((other) => other.name !== name))
    router.replace(task ? projectHref(folder, holder) : pageHref())
  }
</script>

<div onclosecapture={() => (unapplied = engineAway = discard = false)}>
  <Confirm opener="Remove sandbox…" title="Remove {sandbox.name}?" verb="Remove" action={remove}>
    <p>
      Its programs end{host ? '' : ', and its home folder and all that was installed in it are deleted'}. This
      cannot be undone.
    </p>
    <p>
      Shared folders stay on this computer as they are. A workspace that holds files is kept under Storage.
    </p>
    {#if unapplied}
      <p>
        Nothing has been removed. <a href={sandboxHref(sandbox.name, 'changes')}>Review and apply the work</a> first,
        or:
      </p>
      <label class="row tight">
        <input type="checkbox" bind:checked={discard} />
        Discard the work that is not applied
      </label>
    {:else if engineAway}
      <label class="row tight">
        <input type="checkbox" bind:checked={discard} />
        Remove it now, and its container when the engine is back
      </label>
    {/if}
  </Confirm>
</div>
