<!-- @component Each prompt that is sent starts a task, and leaves the box free for the next. -->
<script lang="ts">
  import { narrow } from '../api/narrow'
  import { service } from '../api/service.svelte'
  import { local } from '../api/shown.svelte'
  import type { State } from '../api/types'
  import { builtIn } from '../chat/calls'
  import { pageHref } from '../lib/route'
  import type { Branches } from './calls'
  import Choice from './Choice.svelte'
  import type { Desk } from './desk.svelte'

  interface Props {
    whole: State
    desk: Desk
    holder: string
    branches?: Branches
    /** Why no task can start yet. */
    held?: string
  }
  let { whole, desk, holder, branches, held }: Props = $props()

  // No branch can have this name.
  const withEdits = ':dirty'
  let field = $state<HTMLElement>()

  const draft = $derived(desk.draft)
  const prompt = $derived(draft.prompt ?? '')
  const machines = $derived(holder === local ? [local, ...service.remotes.map(({ name }) => name)] : [holder])
  const at = $derived(machines.find((name) => name === draft.at) ?? holder)
  const agents = $derived(narrow(whole, at).agents.filter(({ id }) => id !== 'shell'))
  const agent = $derived(
    [...agents, builtIn].find(({ id }) => id === draft.agent) ??
      agents.find(({ hasKey }) => hasKey) ??
      agents[0] ??
      builtIn,
  )
  const keyless = $derived(agents.some(({ id, keyName, hasKey }) => id === agent.id && keyName && !hasKey))
  const current = $derived(branches?.current ?? '')
  // A chosen branch stays chosen when it is gone, so that no task begins from another unasked.
  const from = $derived(draft.dirty ? current : draft.from || current)
  const others = $derived(
    [from, ...(branches?.branches ?? [])].filter(
      (name, i, all) => name !== current && all.indexOf(name) === i,
    ),
  )
  const sources = $derived([
    { value: current, label: `From ${current || 'HEAD'}` },
    { value: withEdits, label: `From ${current || 'HEAD'}, with my uncommitted work` },
    ...others.map((name) => ({ value: name, label: `From ${name}` })),
  ])
  const ready = $derived(!!prompt.trim() && !held && service.connected)

  export const focus = () => field?.focus()

  function start(event: Event) {
    event.preventDefault()
    if (!ready) return
    void desk.start({ prompt: prompt.trim(), agent: agent.id, from, dirty: !!draft.dirty, at })
    desk.amend({ prompt: '' })
    focus()
  }

  function chooseSource(value: string) {
    const dirty = value === withEdits
    desk.amend({ dirty, from: dirty || value === current ? '' : value })
  }
</script>

<form class="card col" aria-label="New task" onsubmit={start}>
  <textarea
    aria-label="Prompt"
    placeholder="What should the agent do?"
    rows={Math.min(Math.max(prompt.split('\n').length, 2), 12)}
    bind:this={field}
    bind:value={() => prompt, (prompt) => desk.amend({ prompt })}
    onkeydown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && start(event)}
    {@attach (element) => element.focus()}></textarea>
  <div class="row wrap">
    <Choice
      label="Agent"
      options={[...agents, builtIn].map(({ id, title }) => ({ value: id, label: title }))}
      bind:value={() => agent.id, (agent) => desk.amend({ agent })}
    />
    <Choice
      label="From"
      options={sources}
      bind:value={() => (draft.dirty ? withEdits : from), chooseSource}
    />
    <Choice
      label="Where it runs"
      options={machines.map((name) => ({ value: name, label: name === local ? 'Local' : `On ${name}` }))}
      bind:value={() => at, (at) => desk.amend({ at })}
    />
    <p class="grow dim small" role="status">
      {held ?? 'Its own copy and branch. Your folder stays as it is.'}
    </p>
    <button class="primary" aria-disabled={!ready}>Start task</button>
  </div>
  {#if keyless}
    <p class="dim">
      {agent.title} has no API key{at === local ? '' : ` on ${at}`}, so it may ask you to log in. You can add
      one in
      <a href={pageHref(at === local ? 'settings' : 'keys', at)}>{at === local ? 'Settings' : 'Keys'}</a>.
    </p>
  {/if}
</form>

<style>
  form:has(textarea:focus) {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
  textarea {
    padding: 0;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
    outline: none;
    resize: vertical;
  }
  .grow {
    min-width: 110px;
  }
  button {
    margin-left: auto;
  }
</style>
