<script lang="ts">
  import type { Tab } from '../lib/route'
  import { tabLooks } from './tabLooks'

  interface Props {
    tabs: Tab[]
    current: Tab
    counts: Partial<Record<Tab, number>>
    hint: string
    choose: (tab: Tab) => void
  }
  let { tabs, current, counts, hint, choose }: Props = $props()

  const buttons: Partial<Record<Tab, HTMLElement>> = $state({})

  export function focus() {
    buttons[current]?.focus()
  }

  function move(event: KeyboardEvent, from: number) {
    const to = { ArrowLeft: from - 1, ArrowRight: (from + 1) % tabs.length, Home: 0, End: -1 }[event.key]
    const tab = to === undefined ? undefined : tabs.at(to)
    if (!tab) return
    event.preventDefault()
    buttons[tab]?.focus()
    choose(tab)
  }
</script>

<div class="bar row">
  <div class="row" role="tablist" aria-label="Sandbox">
    {#each tabs as tab, index (tab)}
      {const { title, icon: Icon } = tabLooks[tab]}
      <button
        class="row"
        role="tab"
        id="tab-{tab}"
        aria-controls="panel"
        aria-selected={tab === current}
        tabindex={tab === current ? 0 : -1}
        bind:this={buttons[tab]}
        onclick={() => choose(tab)}
        onkeydown={(event) => move(event, index)}
      >
        <Icon size={15} />{title}
        {#if counts[tab]}<span class="tag">{counts[tab]}</span>{/if}
      </button>
    {/each}
  </div>
  {#if hint}<span class="small dim clip" title={hint}>
      {hint}
    </span>{/if}
</div>

<style>
  .bar {
    padding: 0 20px;
    border-bottom: 1px solid var(--line);
  }
  [role='tablist'] {
    flex: 1 0 auto;
    gap: 18px;
  }
  button {
    gap: 6px;
    padding: 8px 0;
    border: 0;
    border-radius: 0;
    background: none;
    color: var(--dim);
    font-weight: 400;
  }
  [aria-selected='true'] {
    box-shadow: inset 0 -2px var(--accent);
    color: var(--text);
    font-weight: 600;
  }
  /* In the smallest window the counts and the hint need the room. */
  @media (max-width: 1000px) {
    button :global(svg) {
      display: none;
    }
  }
</style>
