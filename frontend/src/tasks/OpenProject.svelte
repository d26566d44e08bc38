<!-- @component Leads from a folder to its project's page. -->
<script lang="ts">
  import { localClient } from '../api/client'
  import { local, shownMachine } from '../api/shown.svelte'
  import { Draft } from '../create/draft.svelte'
  import FolderPicker from '../create/FolderPicker.svelte'
  import { getClient } from '../api/context'
  import { projectHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import { Loaded } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { tasksApi } from './calls'

  const client = getClient()
  const draft = new Draft()
  const finding = new Loaded<void>()
  draft.moveTo(client)

  async function open(path: string, onServer?: boolean) {
    draft.clear()
    // It stays in the field, to be corrected.
    draft.typed.folder = path
    const { folder } = await tasksApi(onServer ? client : localClient).branches(path)
    if (router.route.page === 'project')
      router.go(projectHref(folder, onServer ? shownMachine.location : local))
  }

  $effect(() => {
    const [picked] = draft.folders
    if (picked) void finding.load(() => open(picked.path, picked.onServer))
  })
</script>

<h1>Open a project</h1>
<p class="dim">
  Choose the folder of a git repository. Each prompt that you type there becomes a task, with its own copy and
  branch, and your folder changes only when you land one.
</p>
<FolderPicker {draft} />
<ProblemNote problem={finding.problem} />
