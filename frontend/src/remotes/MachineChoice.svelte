<!-- @component Local or Remote, and which remote. The choice becomes the machine that the window shows. -->
<script lang="ts">
  import { local, shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import { pageHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import Field from '../ui/Field.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import AddRemote from './AddRemote.svelte'

  interface Props {
    page: string
    /** Whether a remote is being added, so that no machine is chosen yet. */
    adding: boolean
    /** Compares the two at length. */
    full?: boolean
    added?: (name: string) => void
  }
  let { page, adding = $bindable(), full = false, added }: Props = $props()

  const id = $props.id()
  const remotes = $derived(service.remotes)
  const likely = $derived(service.remote ?? remotes.find(({ state }) => state === 'connected') ?? remotes[0])
  const kinds = $derived([
    {
      remote: false,
      title: 'Local',
      short: 'A container on this computer. Your files stay here.',
      facts: [
        'Needs Podman or Docker here.',
        'The agent can work in your folder itself.',
        'Uses this computer’s processor and memory, and rests when it sleeps.',
      ],
    },
    {
      remote: true,
      title: 'Remote',
      short: `On ${likely?.name ?? 'a Linux server or a cluster'}. Works on with the lid closed.`,
      facts: [
        'Needs no engine here, only there. Paddock hosts no servers.',
        'Your folders travel as copies, and changes come back when you apply them.',
        'The server holds your code, and the keys that you give it.',
      ],
    },
  ])
  const onRemote = $derived(adding || !!service.remote)

  function choose(at?: string) {
    adding = !at
    if (at) router.replace(pageHref(page, at))
  }
</script>

<div class="kinds" role="radiogroup" aria-label="Where it runs">
  {#each kinds as { remote, title, short, facts } (title)}
    <label class={['card col tight', { picked: remote === onRemote }]}>
      <input
        type="radio"
        name={id}
        aria-label={title}
        aria-describedby="{id}-{title}"
        checked={remote === onRemote}
        onchange={() => choose(remote ? likely?.name : local)}
      />
      <b>{title}</b>
      <span id="{id}-{title}" class="col tight dim">
        {short}
        {#if full || adding}{#each facts as fact (fact)}<span class="fact">{fact}</span>{/each}{/if}
      </span>
    </label>
  {/each}
</div>
{#if adding}
  <AddRemote
    added={(name) => {
      choose(name)
      added?.(name)
    }}
  />
  {#if service.remote}
    <div>
      <button type="button" class="quiet" onclick={() => choose(shownMachine.location)}>
        Back to {shownMachine.location}
      </button>
    </div>
  {/if}
{:else if service.remote}
  <Field label="Server">
    <div class="row wrap">
      <Segmented
        label="Server"
        options={remotes.map(({ name }) => ({ value: name, label: name }))}
        bind:value={() => shownMachine.location, choose}
      />
      <button type="button" class="quiet" onclick={() => choose()}>Add another…</button>
    </div>
  </Field>
{/if}

<style>
  .kinds {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 10px;
  }
  label {
    position: relative;
    overflow-wrap: anywhere;
  }
  .picked {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    border-radius: 10px;
    appearance: none;
    cursor: pointer;
  }
  .fact {
    display: list-item;
    margin-left: 16px;
  }
</style>
