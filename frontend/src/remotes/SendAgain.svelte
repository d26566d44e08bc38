<!-- @component Brings a remote sandbox's copies up to this computer's folders. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Sandbox } from '../api/types'
  import Outcome from '../changes/Outcome.svelte'
  import type { PathResult } from '../changes/words'
  import { count, tilde } from '../lib/format'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { sendEdits, type EditsSent } from './calls'

  /** The children share the button's row. */
  let { sandbox, children }: { sandbox: Sandbox; children: Snippet } = $props()

  const client = getClient()
  const sending = new Task()
  let sent = $state.raw<EditsSent[]>()

  const results = $derived(
    (sent ?? []).flatMap(({ folder, kept }) =>
      kept.map(({ path, reason }): PathResult => ({
        path: `${tilde(folder, service.userHome)}/${path}`,
        word: 'not sent',
        tone: 'warn',
        why: reason,
      })),
    ),
  )

  function summary(folders: EditsSent[]) {
    if (!folders.length)
      return 'Its folders came from another device, and only that one can send their edits.'
    const changed = folders.reduce((sum, folder) => sum + folder.changed, 0)
    const kept = results.length ? ` The copy keeps its own version of ${count(results.length, 'file')}.` : ''
    return changed
      ? `Sent ${count(changed, 'change')}.${kept}`
      : kept.trim() || 'The copy has all your edits already.'
  }

  function send() {
    sent = undefined
    return sending.run(async () => (sent = await sendEdits(client, sandbox.name)))
  }
</script>

<div class="row">
  {@render children()}
  {#if sandbox.folders.some((folder) => folder.sent)}
    <button
      type="button"
      title="Sends what you have changed here since the last time"
      disabled={sending.busy || !service.online}
      onclick={send}
    >
      {sending.busy ? 'Sending…' : 'Send again'}
    </button>
  {/if}
</div>
<ProblemNote problem={sending.problem} />
{#if sent}<Outcome summary={summary(sent)} {results} dismiss={() => (sent = undefined)} />{/if}

<style>
  button {
    margin-left: auto;
  }
</style>
