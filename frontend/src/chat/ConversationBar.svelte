<script lang="ts">
  import { moment } from '../lib/format'
  import Confirm from '../ui/Confirm.svelte'
  import type { Conversation } from './calls'

  interface Props {
    conversations: Conversation[]
    /** Empty for a new one. */
    current: string
    choose: (id: string) => void
    remove: () => Promise<unknown>
  }
  let { conversations, current, choose, remove }: Props = $props()
</script>

<select
  class="grow"
  aria-label="Conversations"
  value={current}
  onchange={(event) => choose(event.currentTarget.value)}
>
  {#if !current}<option value="">New conversation</option>{/if}
  {#each conversations as { id, title, updatedAt, state } (id)}
    <option value={id}>{title} · {state === 'working' ? 'working' : moment(updatedAt)}</option>
  {/each}
</select>
{#if current}
  <button type="button" aria-label="New conversation" onclick={() => choose('')}>New</button>
  <Confirm opener="Delete…" title="Delete this conversation?" verb="Delete" action={remove}>
    <p>Its messages are gone for good, and a turn under way is stopped. Files and checkpoints stay.</p>
  </Confirm>
{/if}

<style>
  select {
    width: 0;
    padding: 6px 8px;
    text-overflow: ellipsis;
  }
</style>
