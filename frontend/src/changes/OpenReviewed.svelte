<!-- @component One file of a task or a turn. It follows the list, so that a mark is for the version in view. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte'
  import { getClient } from '../api/context'
  import { Loaded } from '../lib/task.svelte'
  import { reviewApi, type ReviewedFile, type Shown } from './calls'
  import DiffPane from './DiffPane.svelte'

  interface Props {
    sandbox: string
    file: ReviewedFile
    name: string
    turn?: number
    /** The actions. */
    children: Snippet
  }
  let { sandbox, file, name, turn, children }: Props = $props()

  const client = getClient()
  const loaded = new Loaded<Shown>()
  const hash = $derived(file.hash)

  function noteOn({ before, after, hunks }: Shown, { from }: ReviewedFile): string | undefined {
    if (hunks.length) return undefined
    if ([before, after].some((side) => side && side.text === undefined))
      return 'It is a binary file, or over 4 MB.'
    if (!before || !after) return 'The file is empty.'
    return from ? 'Its text is the same.' : 'Only its mode or its encoding has changed.'
  }

  async function read(listed: ReviewedFile): Promise<Shown> {
    if (listed.type === 'folder')
      return { hunks: [], note: 'This is a repository of its own, such as a submodule.' }
    if (listed.unprotected) return { hunks: [], note: 'Checkpoints do not hold it, so it cannot be shown.' }
    const sides = await reviewApi(client).sides(sandbox, listed, turn)
    return { ...sides, note: noteOn(sides, listed) }
  }
  const load = () => loaded.load(() => read(untrack(() => file)))

  $effect(() => {
    void hash
    // A held key passes many files.
    const timer = setTimeout(load, 40)
    return () => clearTimeout(timer)
  })
</script>

<DiffPane {file} {name} {loaded} retry={load} action={children} />
