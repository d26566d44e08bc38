<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { service } from '../api/service.svelte'
  import type { Approval, Sandbox } from '../api/types'
  import { forget } from '../lib/remember'
  import { whyNotRunning } from '../lib/status'
  import { Loaded, Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import Section from '../ui/Section.svelte'
  import { chatApi, type Access, type Conversation, type Model } from './calls'
  import Composer from './Composer.svelte'
  import ConversationBar from './ConversationBar.svelte'
  import { Feed } from './feed.svelte'
  import { modelFormKey, type ChatMemory } from './memory.svelte'
  import ModelForm from './ModelForm.svelte'
  import Transcript from './Transcript.svelte'
  import { tokenLine } from './words'

  interface Props {
    sandbox: Sandbox
    memory: ChatMemory
    waiting: Approval[]
    /** Told the ids of the waiting requests that are shown here. */
    showsRequests: (ids: string[]) => void
  }
  let { sandbox, memory, waiting, showsRequests }: Props = $props()

  const client = getClient()
  const list = new Loaded<Conversation[]>()
  const access = new Loaded<Access>()
  const acting = new Task()
  let choosing = $state(false)
  let composer = $state<Composer>()

  const name = $derived(sandbox.name)
  const id = $derived(memory.conversation)
  const feed = $derived(id ? new Feed(client, name, id) : undefined)
  const conversation = $derived(feed?.conversation)
  const working = $derived(conversation?.state === 'working')
  const model = $derived(memory.model ?? conversation?.model ?? access.value?.model)
  const lacking = $derived(id === '' ? access.value?.problem : undefined)
  const keys = $derived(JSON.stringify(service.state?.keys.secrets))
  const news = $derived(`${service.epoch} ${working} ${sandbox.agentStatus?.since} ${!!feed?.problem}`)
  const inLine = $derived(
    choosing || feed?.problem
      ? []
      : waiting.filter(({ call }) => call && call.conversation === id && feed?.items[call.seq]?.call),
  )

  async function loadList() {
    await list.load(() => chatApi(client).list(name))
    if (list.value) memory.conversation ??= list.value[0]?.id ?? ''
  }
  const loadAccess = () => access.load(() => chatApi(client).access(name))

  $effect(() => {
    void news
    if (service.online) untrack(loadList)
  })
  $effect(() => {
    void keys
    if (service.online) untrack(loadAccess)
  })
  $effect(() => (service.online ? feed?.follow() : undefined))
  $effect(() => {
    showsRequests(inLine.map((request) => request.id))
    return () => showsRequests([])
  })

  function choose(chosen: string) {
    memory.conversation = chosen
    memory.model = acting.problem = undefined
    if (!chosen) composer?.focus()
  }

  const send = () =>
    acting.run(async () => {
      const text = memory.draft
      const started = await chatApi(client).send(name, { conversation: id, text, model: memory.model })
      if (memory.draft.startsWith(text)) memory.draft = memory.draft.slice(text.length)
      await loadList()
      choose(started.id)
    })

  async function remove() {
    if (id) await chatApi(client).remove(name, id)
    choose('')
    await loadList()
  }

  function keepModel() {
    choosing = false
    forget(modelFormKey(client.location, name))
  }

  async function useModel(chosen: Model) {
    await loadAccess()
    memory.model = id ? { ...chosen, model: access.value?.model.model } : undefined
    acting.problem = undefined
    choosing = false
    composer?.focus()
  }
</script>

{#if list.value?.length}
  <div class="bar row">
    <ConversationBar conversations={list.value} current={id ?? ''} {choose} {remove} />
  </div>
{/if}
{#if access.value && (choosing || lacking)}
  <div class="scroll">
    <div class="inset">
      <Section title="The built-in agent’s model">
        {#if lacking}<p class="dim">
            <Prose text={lacking.message} /> Enter one, or choose a local model, which needs none.
          </p>{/if}
        <ModelForm access={access.value} sandbox={name} saved={useModel}>
          {#snippet actions()}
            {#if !lacking}<button type="button" onclick={keepModel}>Cancel</button>{/if}
          {/snippet}
        </ModelForm>
      </Section>
    </div>
  </div>
{:else if feed && conversation && !feed.problem}
  {#key feed}<Transcript
      {conversation}
      items={feed.items}
      waiting={inLine}
      host={sandbox.isolation === 'host'}
    />{/key}
{:else}
  <div class="empty">
    {#if feed?.problem || list.problem}
      <ProblemNote
        problem={feed?.problem ?? list.problem}
        retry={feed?.problem ? () => choose('') : loadList}
      />
    {:else if id === ''}
      <p class="dim">
        The built-in agent reads, edits and runs commands in this sandbox, under its rules. Each turn can be
        undone under Changes.
      </p>
    {:else}
      <p class="dim" role="status">Loading…</p>
    {/if}
  </div>
{/if}
{#if !lacking}
  <div class="foot col tight">
    <ProblemNote problem={acting.problem ?? access.problem} />
    <Composer
      bind:this={composer}
      bind:text={memory.draft}
      {working}
      held={acting.busy || !service.online || id === undefined || (!working && sandbox.state !== 'running')}
      {send}
      stop={() => id && acting.run(() => chatApi(client).stop(name, id))}
    >
      <div class="row small dim">
        <button
          type="button"
          class="quiet clip"
          aria-expanded={choosing}
          disabled={!access.value}
          onclick={() => (choosing = !choosing)}
        >
          Model: {model?.model || 'the server’s own'}
        </button>
        <span class="grow">
          {whyNotRunning(sandbox, 'carry on')}
        </span>
        {#if conversation}<span>{tokenLine(conversation.tokens)}</span>{/if}
      </div>
    </Composer>
  </div>
{/if}

<style>
  .bar,
  .foot,
  .inset {
    max-width: 900px;
    padding: 8px 20px 4px;
  }
  .inset {
    padding-block: 14px;
  }
  .quiet {
    max-width: 40%;
    padding: 3px 0;
    text-decoration: underline;
  }
</style>
