<script lang="ts">
  import type { Terminal } from '@xterm/xterm'
  import { onMount, untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { copyText } from '../api/desktop'
  import { service } from '../api/service.svelte'
  import type { Problem, Sandbox } from '../api/types'
  import { toProblem } from '../api/problem'
  import { count } from '../lib/format'
  import { openOutside } from '../ports/outside'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { attach, type Attachment } from './attach'
  import { fromEvent, offeredText, paste, type Pasted } from './clipboard'
  import FindBar from './FindBar.svelte'
  import { shortcut } from './keys'
  import { findLinks, fromOutside } from './links'
  import { loadFont, openScreen, theme } from './screen'

  interface Props {
    sandbox: Sandbox
    /** agent, shell, shell-2 and so on. */
    which: string
    /** Starts it anew if its program has ended. */
    fresh?: boolean
    leave: () => void
    ended?: (code: number) => void
  }
  let { sandbox, which, fresh = false, leave, ended }: Props = $props()

  const client = getClient()
  const retryMs = 1000
  let fontReady = $state(false)
  let terminal = $state.raw<Terminal>()
  let attachment = $state.raw<Attachment>({ is: 'connecting' })
  let attempt = $state(0)
  let restart = untrack(() => fresh)
  let finding = $state(false)
  let findBar = $state<FindBar>()
  let pointedAt = $state('')
  let offered = $state('')
  let problem = $state.raw<Problem>()
  let blank = $state(true)
  let uploads = $state(0)

  const path = $derived(`/v1/local/sandboxes/${sandbox.name}/terminals/${which}`)
  const reachable = $derived(sandbox.state === 'running' && service.online)

  onMount(() => void loadFont().then(() => (fontReady = true)))

  export function find() {
    finding = true
    findBar?.focus()
  }

  function report(work: Promise<unknown>) {
    problem = undefined
    return work.catch((thrown) => (problem = toProblem(thrown)))
  }

  async function take(pasted: Pasted) {
    const images = typeof pasted === 'string' && pasted ? 0 : 1
    uploads += images
    if (terminal) await report(paste(client, terminal, sandbox.name, pasted))
    uploads -= images
  }

  function onPaste(event: ClipboardEvent) {
    event.preventDefault()
    event.stopPropagation()
    void take(fromEvent(event))
  }

  function follow(address: string) {
    // The end of a drag over a link is a click too.
    if (!terminal?.hasSelection()) void report(openOutside(() => fromOutside(address, sandbox)))
  }

  function equip(opened: Terminal) {
    const { runtime } = window
    const actions = {
      leave,
      find,
      paste: runtime && (() => void report(runtime.ClipboardGetText().then(take))),
      pastesOnCtrlV: which === 'agent' && sandbox.agent !== 'shell',
    }
    opened.attachCustomKeyEventHandler((event) => !shortcut(opened, event, actions))
    opened.onKey(() => (problem = undefined))
    opened.onWriteParsed(() => (blank &&= !opened.buffer.active.cursorX && !opened.buffer.active.cursorY))
    opened.registerLinkProvider({
      provideLinks: (line, provide) =>
        provide(
          findLinks(opened.buffer.active, line - 1, opened.cols).map((found) => ({
            ...found,
            activate: (event) => event.button === 0 && follow(found.text),
            hover: () => (pointedAt = new URL(found.text).host),
            leave: () => (pointedAt = ''),
          })),
        ),
    })
    // A program may offer text for the clipboard, but only the person puts it there.
    opened.parser.registerOscHandler(52, (sequence) => {
      offered = offeredText(sequence)
      return true
    })
  }

  function screen(element: HTMLElement) {
    const opened = openScreen(element)
    untrack(() => equip(opened.terminal))
    terminal = opened.terminal
    // Someone who is arrowing through the tabs must not fall into the terminal.
    if (!document.querySelector('[role=tab]:focus-visible')) opened.terminal.focus()
    return opened.close
  }

  function backToTerminal() {
    finding = false
    offered = ''
    terminal?.focus()
  }

  $effect(() => {
    void attempt
    if (!terminal || !reachable) return
    const detach = attach(client, terminal, path, restart, (next) => {
      attachment = next
      if (next.is === 'ended') ended?.(next.code)
    })
    restart = false
    return detach
  })

  $effect(() => {
    const passing =
      attachment.is === 'dropped' ||
      (attachment.is === 'refused' && ['lost', 'unavailable'].includes(attachment.problem.code))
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
  {#if fontReady}<div class="screen" onpastecapture={onPaste} {@attach screen}></div>{/if}
  {#if finding && terminal}<FindBar bind:this={findBar} {terminal} close={backToTerminal} />{/if}
  {#if !reachable || attachment.is === 'dropped' || attachment.is === 'connecting'}
    <span class="tag warn" role="status">{reachable ? 'Connecting…' : 'Not connected'}</span>
  {:else if blank && which === 'agent' && attachment.is === 'attached'}
    <span class="tag" role="status">Starting the agent…</span>
  {:else if uploads}
    <span class="tag" role="status">Saving the image…</span>
  {/if}
  <!-- These float, since a change of size would make the program draw itself again. -->
  <div class="corner col tight">
    {#if pointedAt}<span class="tag">Opens {pointedAt}</span>{/if}
    {#if offered}
      <div class="card row" role="status">
        <span class="clip grow">Copy <code>{offered.slice(0, 80)}</code></span>
        <span class="small dim">{count(offered.length, 'character')}</span>
        <button class="primary" onclick={() => report(copyText(offered).then(backToTerminal))}>Copy</button>
        <button onclick={backToTerminal}>Dismiss</button>
      </div>
    {/if}
    <ProblemNote {problem} />
  </div>
</div>
{#if reachable && attachment.is === 'ended'}
  <div class="below row well">
    <span class="grow" role="status">
      The {which === 'agent' ? 'agent' : 'shell'} ended{attachment.code
        ? ` with code ${attachment.code}`
        : ''}.
    </span>
    <button class="primary" onclick={again}>Start again</button>
  </div>
{:else if reachable && attachment.is === 'refused'}
  <div class="below"><ProblemNote problem={attachment.problem} retry={again} /></div>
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
  .corner {
    position: absolute;
    z-index: 20;
    right: 18px;
    bottom: 10px;
    align-items: end;
    max-width: 80%;
  }
  .corner > .tag {
    pointer-events: none;
  }
  .card {
    max-width: 100%;
    padding: 6px 10px;
    white-space: nowrap;
  }
  .frame > .tag {
    position: absolute;
    top: 10px;
    right: 14px;
  }
  .below {
    margin: 0 16px 16px;
  }
</style>
