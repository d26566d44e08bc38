<!-- @component Names the folders that a dialog is about, and tells a copy from the folder that it was made from. -->
<script lang="ts">
  import { service } from '../api/service.svelte'
  import { shownMachine } from '../api/shown.svelte'
  import { tilde } from '../lib/format'
  import Visible from '../ui/Visible.svelte'
  import { getTab } from './context'

  interface Props {
    /** The sentence's start. */
    lead: string
    folders: string[]
    /** Of a folder that has a copy, the folder itself is meant. */
    original?: boolean
  }
  let { lead, folders, original = false }: Props = $props()

  const tab = getTab()

  function describe(path: string): string {
    const shared = tab.sandbox.folders.find((folder) => folder.path === path)
    const server = shared?.sent ? undefined : shownMachine.remote
    const name = server ? `${path} on ${server}` : tilde(path, service.userHome)
    if (shared?.mode === 'copy' && !original) return `the sandbox’s copy of ${name}`
    return `${server ? 'the' : 'your own'} folder ${name}`
  }
  const places = $derived(new Intl.ListFormat('en-GB').format([...new Set(folders)].map(describe)))
</script>

<p class={{ 'note warn': original }}>{lead} <b><Visible text={places} /></b>.</p>
