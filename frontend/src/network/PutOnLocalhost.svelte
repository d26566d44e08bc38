<!-- @component Makes a port of this computer answer on localhost inside. It asks before that replaces a deny rule. -->
<script lang="ts">
  import { getClient } from '../api/context'
  import type { Task } from '../lib/task.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import { networkApi } from './calls'
  import { computerHost } from './hosts'

  let { sandbox, task, done }: { sandbox: string; task: Task; done?: () => void } = $props()

  const api = networkApi(getClient())
  let denied = $state('')

  export function put(port: number) {
    const host = `${computerHost}:${port}`
    return task.run(async () => {
      const rules = await api.rules(sandbox)
      if (rules.some((rule) => rule.sandbox && rule.host === host && rule.effect === 'deny')) denied = host
      else await allow(host)
    })
  }

  async function allow(host: string) {
    denied = ''
    await api.putRule({ sandbox, effect: 'allow', host, local: true })
    done?.()
  }
</script>

{#if denied}
  <Dialog title="Replace your deny rule?" close={() => (denied = '')}>
    <p>You have blocked <code>{denied}</code> for {sandbox}. Putting it on localhost inside allows it.</p>
    {#snippet actions()}
      <button type="button" class="danger" onclick={() => task.run(() => allow(denied))}>Allow it</button>
    {/snippet}
  </Dialog>
{/if}
