<!-- @component The one question about a folder: its paddock.toml, its devcontainer and the set-up that is detected. -->
<script lang="ts">
  import type { Client } from '../api/client'
  import { Loaded, Task } from '../lib/task.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { projectApi, type ProjectChoice, type ProjectOffer, type ProjectPart } from './calls'

  interface Props {
    /** The client of the computer that holds the folder. */
    holder: Client
    path?: string
    /** For a sandbox that exists, only the file counts. */
    fileOnly?: boolean
    /** Leaves out what has been answered. */
    openOnly?: boolean
    /** All that the folder asks for, once that is known. */
    offered?: ProjectOffer
    /** What the answers so far give. */
    choice?: ProjectChoice
  }
  let {
    holder,
    path,
    fileOnly = false,
    openOnly = false,
    offered = $bindable(),
    choice = $bindable(),
  }: Props = $props()

  const offer = new Loaded<ProjectOffer>()
  const answering = new Task()
  const parts = $derived(
    (offer.value?.parts ?? []).filter(
      ({ kind, accepted }) => (!fileOnly || kind === 'file') && (!openOnly || accepted === undefined),
    ),
  )
  const open = $derived(parts.filter(({ accepted, problem }) => accepted === undefined && !problem))

  export async function reload() {
    const [wanted, client] = [path, holder]
    if (wanted) await offer.load(() => projectApi(client).offer(wanted))
  }

  function answer(answered: ProjectPart[], accept: boolean) {
    const answers = answered.map(({ kind, digest }) => ({ kind, digest, accept }))
    return answering.run(() =>
      projectApi(holder)
        .answer(path ?? '', answers)
        .finally(reload),
    )
  }

  // In a small window it would lie under the form's buttons, and go unanswered.
  function intoView(element: HTMLElement) {
    if (!fileOnly) element.scrollIntoView({ block: 'nearest' })
  }

  $effect(() => {
    offer.clear()
    void reload()
  })
  $effect(() => {
    offered = offer.value
    choice = offer.value?.choice
  })
</script>

{#if parts.length}
  <section class="card col" aria-label="What the project asks for">
    {#each parts as part (part.kind)}
      <div class="col tight" role="group" aria-label={part.title}>
        <div class="row">
          <b class="grow">{part.title}</b>
          {#if part.accepted !== undefined}
            <span class="dim">{part.accepted ? 'Accepted' : 'Not used'}</span>
            <button
              type="button"
              aria-disabled={answering.busy}
              onclick={() => answer([part], !part.accepted)}
            >
              {part.accepted ? 'Take back' : 'Use'}
            </button>
          {:else if part.changed}<span class="tag warn">Changed since you answered</span>{/if}
        </div>
        {#if part.problem}
          <ProblemNote problem={part.problem} retry={reload} />
        {:else}
          <dl>
            {#each part.items as { label, lines } (label)}
              <dt class="dim">{label}</dt>
              <dd><pre>{lines.join('\n')}</pre></dd>
            {/each}
          </dl>
        {/if}
      </div>
    {/each}
    {#if open.length}
      <div class="row" {@attach intoView}>
        <p class="grow dim">
          Not used until you say so. Your answer is kept for this folder, until this changes.
        </p>
        <button type="button" aria-disabled={answering.busy} onclick={() => answer(open, false)}>
          Do not use
        </button>
        <button
          type="button"
          class="primary"
          aria-disabled={answering.busy}
          onclick={() => answer(open, true)}
        >
          Use this
        </button>
      </div>
    {/if}
    <ProblemNote problem={answering.problem} />
  </section>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: 120px minmax(0, 1fr);
    gap: 2px 10px;
    align-items: baseline;
    margin: 0;
  }
  dd {
    margin: 0;
  }
  pre {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
