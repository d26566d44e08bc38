<script lang="ts">
  import Search from '@lucide/svelte/icons/search'
  import { tick } from 'svelte'
  import type { State } from '../api/types'
  import { router } from '../lib/router.svelte'
  import { Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { entriesOf, type Entry } from './entries'
  import { rank } from './fuzzy'

  let { whole, close }: { whole: State; close: () => void } = $props()

  const most = 60
  const acting = new Task()
  let dialog = $state<HTMLDialogElement>()
  let typed = $state('')
  let picked = $state('')
  const shown = $derived(router.route.page === 'sandbox' ? router.route.name : undefined)
  const found = $derived(rank(entriesOf(whole, shown, !!typed.trim()), typed).slice(0, most))
  // By what it is and not by its place, since news from the service moves the rows.
  const keyOf = (entry: Entry) => ('href' in entry ? entry.href : `${entry.title} ${entry.about}`)
  const at = $derived(
    Math.max(
      found.findIndex((entry) => keyOf(entry) === picked),
      0,
    ),
  )

  async function choose(entry?: Entry) {
    if (!entry || acting.busy) return
    if ('act' in entry) await acting.run(entry.act)
    if ('act' in entry && acting.problem) return
    dialog?.close() // first, since that gives the focus back, and the page may want it
    close()
    await tick()
    if ('href' in entry) router[entry.href === location.hash ? 'replace' : 'go'](entry.href)
  }

  function onkeydown(event: KeyboardEvent) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (event.isComposing || (!by && event.key !== 'Enter')) return
    event.preventDefault()
    if (!by) return void choose(found[at])
    const to = (at + by + found.length) % found.length
    if (found[to]) picked = keyOf(found[to])
    document.getElementById(`palette-${to}`)?.scrollIntoView({ block: 'nearest' })
  }

  function show(element: HTMLDialogElement) {
    const opener = document.activeElement
    element.showModal()
    return () => {
      if (opener instanceof HTMLElement) queueMicrotask(() => opener.focus({ preventScroll: true }))
    }
  }
</script>

<dialog
  class="card"
  aria-label="Command palette"
  bind:this={dialog}
  onclose={close}
  onclick={({ target }) => target === dialog && close()}
  {@attach show}
>
  <div class="row top">
    <Search size={16} />
    <input
      class="grow"
      role="combobox"
      aria-label="Go to or do"
      aria-expanded="true"
      aria-controls="palette-list"
      aria-activedescendant={found.length ? `palette-${at}` : undefined}
      placeholder="A sandbox, a project, a tab, a setting or an action"
      autocomplete="off"
      spellcheck="false"
      maxlength="200"
      bind:value={typed}
      oninput={() => (picked = '')}
      {onkeydown}
    />
  </div>
  {#key typed}
    <div id="palette-list" role="listbox" aria-label="Results" hidden={!found.length}>
      {#each found as entry, index (index)}
        <button
          id="palette-{index}"
          class="row"
          role="option"
          tabindex="-1"
          aria-selected={index === at}
          onpointermove={() => (picked = keyOf(entry))}
          onclick={() => choose(entry)}
        >
          <entry.icon size={15} />
          <span class="clip title">{entry.title}</span>
          <span class="grow clip dim">{entry.about}</span>
        </button>
      {/each}
    </div>
  {/key}
  {#if acting.problem}<div class="foot"><ProblemNote problem={acting.problem} /></div>{/if}
  <p class="foot small dim" role="status">
    {#if acting.busy}One moment… Closing this does not cancel it.
    {:else if found.length}↑ ↓ to choose · Enter to go · Esc to close
    {:else}Nothing matches.{/if}
  </p>
</dialog>

<style>
  dialog {
    width: 560px;
    margin: 12vh auto auto;
    padding: 0;
    box-shadow: 0 12px 40px rgb(0 0 0 / 25%);
    color: inherit;
  }
  dialog::backdrop {
    background: rgb(0 0 0 / 35%);
  }
  .top {
    padding: 4px 14px;
    color: var(--dim);
  }
  input {
    padding: 9px 0;
    border: 0;
    outline: none;
    color: var(--text);
    font-size: 14px;
  }
  [role='listbox'] {
    max-height: min(400px, 55vh);
    padding: 6px;
    overflow-y: auto;
    border-top: 1px solid var(--line);
    scroll-padding: 6px;
  }
  button {
    width: 100%;
    padding: 6px 8px;
    border: 0;
    background: none;
    text-align: left;
  }
  .title {
    max-width: 60%;
  }
  button .dim {
    font-weight: 400;
  }
  [aria-selected='true'] {
    background: var(--soft);
    color: var(--accent);
  }
  .foot {
    padding: 7px 14px;
    border-top: 1px solid var(--line);
  }
</style>
