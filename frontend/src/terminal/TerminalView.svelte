<script lang="ts">
  import type { Terminal } from '@xterm/xterm'
  import { onMount, untrack } from 'svelte'
  import { service } from '../api/service.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { attach, type Link } from './attach'
  import { loadFont, openScreen, theme } from './screen'

  interface Props {
    sandbox: string
    which: 'agent' | 'shell'
    running: boolean
    leave: () => void
  }
  let { sandbox, which, running, leave }: Props = $props()

  const retryMs = 1000
  let fontReady = $state(false)
  let terminal = $state.raw<Terminal>()
  let link = $state.raw<Link>({ is: 'connecting' })
  let attempt = $state(0)
  let restart = false

  const path = $derived(`/v1/local/sandboxes/${sandbox}/terminals/${which}`)
  const reachable = $derived(running && service.online)

  onMount(() => void loadFont().then(() => (fontReady = true)))

  function screen(box: HTMLElement) {
    const opened = untrack(() => openScreen(box, leave))
    terminal = opened.terminal
    // Someone who is arrowing through the tabs must not fall into the terminal.
    if (!document.querySelector('[role=tab]:focus-visible')) opened.terminal.focus()
    return opened.close
  }

  $effect(() => {
    void attempt
    if (!terminal || !reachable) return
    const detach = attach(terminal, path, restart, (next) => (link = next))
    restart = false
    return detach
  })

  $effect(() => {
    const passing =
      link.is === 'dropped' || (link.is === 'refused' && ['lost', 'unavailable'].includes(link.problem.code))
    if (!passing) return
    const timer = setTimeout(() => attempt++, retryMs)
    return () => clearTimeout(timer)
  })

  function again() {
    restart = true
    attempt++
    terminal?.focus()
  }
</script>

<div class="frame" style:background={theme.background}>
  {#if fontReady}<div class="screen" {@attach screen}></div>{/if}
  {#if !reachable || link.is === 'dropped' || link.is === 'connecting'}
    <span class="tag warn" role="status">{reachable ? 'Connecting…' : 'Not connected'}</span>
  {/if}
</div>
{#if reachable && link.is === 'ended'}
  <div class="below row well">
    <span class="grow" role="status">The {which} ended{link.code ? ` with code ${link.code}` : ''}.</span>
    <button class="primary" onclick={again}>Start again</button>
  </div>
{:else if reachable && link.is === 'refused'}
  <div class="below"><ProblemNote problem={link.problem} retry={again} /></div>
{/if}

<style>
  .frame {
    position: relative;
    flex: 1;
    min-height: 60px;
    margin: 12px 16px;
    border: 1px solid var(--line);
    border-radius: 10px;
  }
  .screen {
    position: absolute;
    inset: 10px 2px 6px 14px;
    overflow: hidden;
    font-variant-ligatures: none;
  }
  .screen :global(.xterm .xterm-viewport) {
    overflow: hidden;
    background: none;
  }
  .tag {
    position: absolute;
    top: 10px;
    right: 14px;
  }
  .below {
    margin: 0 16px 16px;
  }
</style>
