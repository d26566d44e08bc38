<!-- @component The button that names the point that changes are measured from, and the timeline that it opens. -->
<script lang="ts">
  import { tick } from 'svelte'
  import { getClient } from '../api/context'
  import { count, figure, moment as exactTime } from '../lib/format'
  import { Loaded } from '../lib/task.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Visible from '../ui/Visible.svelte'
  import { historyApi, type Checkpoint } from './calls'
  import Places from './Places.svelte'
  import RowList from './RowList.svelte'
  import TakeCheckpoint from './TakeCheckpoint.svelte'
  import { clock, timeline, type Moment } from './timeline'

  interface Props {
    sandbox: string
    moments: Moment[]
    current?: Moment
    /** With none, it follows the last turn again. */
    choose: (moment?: Moment) => void
  }
  let { sandbox, moments, current, choose }: Props = $props()

  const client = getClient()
  /** The button, while the timeline is open below it. */
  let below = $state<HTMLElement>()
  let list = $state<RowList<Moment>>()
  let everyStep = $state(false)
  let at = $state(0)
  // There can be 10,000, so they are read when they are asked for, and not at each save.
  const all = new Loaded<Checkpoint[]>()
  const loadAll = () => everyStep && all.load(() => historyApi(client).checkpoints(sandbox, false))
  const shown = $derived(
    everyStep && all.value
      ? timeline(all.value)
      : moments.filter(
          ({ kind, key, checkpoint }) => kind !== 'step' || checkpoint.pinned || key === current?.key,
        ),
  )

  async function open({ currentTarget }: { currentTarget: HTMLElement }) {
    // Safari does not focus a button that is clicked, and the focus is to return here.
    currentTarget.focus()
    below = currentTarget
    await loadAll()
    at = Math.max(
      0,
      shown.findIndex(({ key }) => key === current?.key),
    )
    await tick()
    list?.focus()
  }

  function pick(moment?: Moment) {
    below = undefined
    choose(moment)
  }

  function detail({ kind, changed, checkpoint }: Moment): string {
    let size = kind === 'turn' ? count(changed, 'change') : count(checkpoint.files, 'file')
    if (kind === 'saves')
      size = checkpoint.folded
        ? `the last of ${figure(checkpoint.folded + 1)}`
        : count(checkpoint.changed, 'change')
    return checkpoint.sandbox === sandbox ? size : `${size} · sandbox ${checkpoint.sandbox}`
  }
</script>

<span class="dim" id="since">Since</span>
<button
  type="button"
  class="opener row tight"
  id="moment"
  aria-labelledby="since moment"
  aria-haspopup="dialog"
  onclick={open}
>
  <span class="clip">
    {#if current}{clock(current.time)} · <Visible text={current.title} />{:else}{moments.length
        ? 'choose a checkpoint'
        : 'no checkpoint yet'}{/if}
  </span>
  <span aria-hidden="true">▾</span>
</button>
{#if below}
  <Dialog title="Timeline" width={480} {below} close={() => (below = undefined)}>
    <TakeCheckpoint {sandbox} taken={() => ((at = 0), loadAll())} />
    <ProblemNote problem={all.problem} retry={loadAll} />
    {#if shown.length}
      <RowList label="Turns and checkpoints" items={shown} height={42} bind:this={list} bind:at press={pick}>
        {#snippet row(moment)}
          <span class={['line', moment.kind, { current: moment.key === current?.key }]}></span>
          <div class="grow">
            <p class={['clip', { strong: moment.key === current?.key }]}><Visible text={moment.title} /></p>
            <p class="small dim clip">{exactTime(moment.time)} · {detail(moment)}</p>
          </div>
          {#if moment.checkpoint.original}<span class="tag warn">your folder</span>{/if}
          {#if moment.checkpoint.pinned}
            <span class="tag warn" title="It is never pruned.">before a mass deletion</span>
          {/if}
        {/snippet}
      </RowList>
    {/if}
    <div class="row">
      <label class="row tight grow dim">
        <input type="checkbox" bind:checked={everyStep} onchange={loadAll} />Show every step and save
      </label>
      {#if current}
        {const { id, time, folders, original } = $derived(current.checkpoint)}
        <Confirm
          opener="Delete the checkpoint of {clock(time)}…"
          title="Delete the checkpoint of {exactTime(time)}?"
          verb="Delete"
          action={() =>
            historyApi(client)
              .forget(sandbox, id)
              .then(() => pick())}
        >
          <Places lead="It is a checkpoint of" {folders} {original} />
          <p>No file there changes. Versions of files that only this checkpoint holds are gone for good.</p>
        </Confirm>
      {/if}
    </div>
  </Dialog>
{/if}

<style>
  .opener {
    min-width: 0;
    max-width: 440px;
  }
  .strong {
    font-weight: 600;
  }
  .line {
    display: grid;
    flex: none;
    place-items: center;
    align-self: stretch;
    width: 16px;
    margin-right: 4px;
    background: linear-gradient(var(--line) 0 0) center / 2px 100% no-repeat;
  }
  .line::after {
    width: 7px;
    height: 7px;
    border: 2px solid var(--dim);
    border-radius: 50%;
    background: var(--card);
    content: '';
  }
  .turn::after {
    border-color: var(--accent);
    background: var(--accent);
  }
  .step::after,
  .saves::after {
    width: 2px;
    height: 2px;
    background: var(--dim);
  }
  .current::after {
    box-shadow:
      0 0 0 2px var(--card),
      0 0 0 3px var(--accent);
  }
</style>
