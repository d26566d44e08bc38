<!-- @component The row that adds a rule, for commands or for hosts. -->
<script lang="ts">
  import type { Rule } from '../api/types'
  import { remember } from '../lib/remember'
  import type { Task } from '../lib/task.svelte'
  import Segmented from '../ui/Segmented.svelte'

  interface Props {
    /** What the row is remembered by. */
    key: string
    label: string
    placeholder: string
    verb: string
    changing: Task
    add: (effect: Rule['effect'], text: string) => Promise<unknown>
  }
  let { key, label, placeholder, verb, changing, add }: Props = $props()

  const effects: { value: Rule['effect']; label: string }[] = [
    { value: 'allow', label: 'Allow' },
    { value: 'deny', label: 'Deny' },
  ]
  const typed = remember(() => key, { effect: 'allow' as Rule['effect'], text: '' })

  function submit(event: SubmitEvent) {
    event.preventDefault()
    return changing.run(async () => {
      await add(typed.effect, typed.text.trim())
      typed.text = ''
    })
  }
</script>

<form class="row" onsubmit={submit}>
  <Segmented label="Effect" options={effects} bind:value={typed.effect} />
  <input
    class="mono grow"
    aria-label={label}
    {placeholder}
    autocomplete="off"
    spellcheck="false"
    bind:value={typed.text}
  />
  <button disabled={!typed.text.trim() || changing.busy}>{verb}</button>
</form>
