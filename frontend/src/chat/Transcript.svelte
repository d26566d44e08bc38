<!-- @component A conversation with each waiting request under its own call. It follows the end until the reader scrolls up. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import type { Approval } from '../api/types'
  import ApprovalCard from '../approvals/ApprovalCard.svelte'
  import Prose from '../ui/Prose.svelte'
  import type { Conversation, Item } from './calls'
  import Entry from './Entry.svelte'
  import { isUnderWay } from './words'

  interface Props {
    conversation: Conversation
    items: Item[]
    /** The requests of this conversation's calls. */
    waiting: Approval[]
    host: boolean
  }
  let { conversation, items, waiting, host }: Props = $props()

  const pageSize = 100
  let from = $state(untrack(() => Math.max(0, items.length - pageSize)))
  let element: HTMLElement
  let height = $state(0)
  let room = $state(0)
  let following = $state(true)
  let lastTop = 0

  const start = $derived(Math.min(from, ...waiting.map(({ call }) => call?.seq ?? from)))
  const shown = $derived(items.slice(start).filter((item) => item.text || item.call || item.problem))
  const request = $derived(waiting[0])
  const active = $derived(items.some((item) => isUnderWay(item.call)))
  const turn = $derived(conversation.turn)
  const requestID = $derived(request?.id)

  $effect(() => {
    void [turn, requestID]
    following = true
  })
  $effect(() => {
    void [height, room]
    if (following) element.scrollTop = element.scrollHeight
  })

  function onscroll() {
    if (element.scrollHeight - element.scrollTop - element.clientHeight < 30) following = true
    else if (element.scrollTop < lastTop) following = false
    lastTop = element.scrollTop
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls by keyboard) -->
<div
  class="scroll"
  role="log"
  aria-live="off"
  aria-label="Conversation"
  tabindex="0"
  bind:this={element}
  bind:clientHeight={room}
  {onscroll}
>
  <div class="col entries" bind:offsetHeight={height}>
    {#if start}<button type="button" onclick={() => (from = Math.max(0, start - pageSize))}>
        Show earlier
      </button>{/if}
    {#each shown as item (item.seq)}
      {const requests = $derived(waiting.filter(({ call }) => call?.seq === item.seq))}
      <Entry {item} asking={requests.length > 0} />
      {#each requests as approval (approval.id)}<ApprovalCard {approval} {host} />{/each}
    {/each}
    <p class="dim" role="status">
      {#if conversation.delay}<Prose text={conversation.delay} />
      {:else if conversation.state === 'working' && !active}Working…
      {:else if conversation.state === 'done'}<span class="unseen">The agent has finished.</span>{/if}
    </p>
  </div>
</div>
{#if !following}
  <div class="anchor">
    <button type="button" class={{ warn: request }} onclick={() => (following = true)}>
      {request ? 'A request is waiting' : 'Go to the end'}
    </button>
  </div>
{/if}

<style>
  .scroll {
    outline-offset: -2px;
    scroll-padding: 12px;
  }
  .entries {
    gap: 10px;
    max-width: 900px;
    padding: 14px 20px 0;
  }
  .anchor {
    position: relative;
    align-self: center;
  }
  .anchor button {
    position: absolute;
    bottom: 6px;
    transform: translateX(-50%);
  }
</style>
