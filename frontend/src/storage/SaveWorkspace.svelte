<script lang="ts">
  import { call } from '../api/client'
  import { getClient } from '../api/context'
  import { bridge } from '../api/desktop'
  import type { Problem } from '../api/types'
  import { mostInBrowser, offerDownload } from '../files/calls'
  import { bytes } from '../lib/format'
  import { Task } from '../lib/task.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import type { Stored } from './calls'

  let { item }: { item: Stored } = $props()

  const { http, location } = getClient()
  const saving = new Task()
  let savedAs = $state('')

  async function save() {
    const { id, name, size } = item
    if (bridge) return void (savedAs = await bridge.SaveWorkspace(location, id, name))
    if (size > mostInBrowser) {
      throw {
        code: 'too_large',
        message: `A browser can download up to ${bytes(mostInBrowser)}.`,
        next: `Use the app’s window, or \`paddock storage save ${id}\`.`,
      } satisfies Problem
    }
    const content = await call<Blob | undefined>(
      http().GET('/v1/local/storage/workspaces/{id}/zip', { params: { path: { id } }, parseAs: 'blob' }),
    )
    offerDownload(content, `${name.split('/').at(-1)}.zip`)
  }
</script>

<span class="dim" role="status" title={savedAs}>{savedAs && !saving.busy ? 'Saved' : ''}</span>
<button aria-disabled={saving.busy} onclick={() => saving.run(save)}>
  {saving.busy ? 'Saving…' : 'Save as ZIP'}
</button>
{#if saving.problem}
  <Dialog title="{item.name} was not saved" close={() => (saving.problem = undefined)}>
    <ProblemNote problem={saving.problem} />
  </Dialog>
{/if}
