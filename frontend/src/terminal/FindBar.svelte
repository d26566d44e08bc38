<!-- @component Searches a terminal's screen and scrollback, from the end backwards. -->
<script lang="ts">
  import { SearchAddon, type ISearchResultChangeEvent } from '@xterm/addon-search'
  import type { Terminal } from '@xterm/xterm'
  import { onMount } from 'svelte'

  let { terminal, close }: { terminal: Terminal; close: () => void } = $props()

  const mostMarked = 1000
  const search = new SearchAddon({ highlightLimit: mostMarked })
  const decorations = {
    matchBackground: '#5c4a1c',
    activeMatchBackground: '#a8761a',
    matchOverviewRuler: '#5c4a1c',
    activeMatchColorOverviewRuler: '#a8761a',
  }
  let field = $state<HTMLInputElement>()
  let text = $state('')
  let found = $state.raw<ISearchResultChangeEvent>()

  const summary = $derived.by(() => {
    if (!text || !found) return ''
    const total = found.resultCount + (found.resultCount >= mostMarked ? '+' : '')
    if (!found.resultCount) return 'No match'
    return found.resultIndex < 0 ? total : `${found.resultIndex + 1} of ${total}`
  })

  export function focus() {
    field?.focus()
    field?.select()
  }

  onMount(() => {
    terminal.loadAddon(search)
    search.onDidChangeResults((results) => (found = results))
    focus()
    return () => search.dispose()
  })

  const earlier = (incremental = false) => search.findPrevious(text, { decorations, incremental })
  const later = () => search.findNext(text, { decorations })

  function key(event: KeyboardEvent) {
    if (event.key === 'Escape') close()
    else if (event.key === 'Enter' && event.shiftKey) later()
    else if (event.key === 'Enter') earlier()
    else return
    event.preventDefault()
  }
</script>

<div class="find card row tight" role="search">
  <input
    type="search"
    aria-label="Find in the terminal"
    placeholder="Find"
    spellcheck="false"
    maxlength="500"
    bind:this={field}
    bind:value={text}
    oninput={() => earlier(true)}
    onkeydown={key}
  />
  <span class="small dim" role="status">{summary}</span>
  <button class="quiet" aria-label="Earlier match" data-repeats onclick={() => earlier()}>↑</button>
  <button class="quiet" aria-label="Later match" data-repeats onclick={later}>↓</button>
  <button class="quiet" aria-label="Close the search" onclick={close}>✕</button>
</div>

<style>
  .find {
    position: absolute;
    z-index: 20;
    top: 8px;
    right: 18px;
    padding: 4px 6px;
  }
  span {
    min-width: 64px;
    text-align: center;
  }
</style>
