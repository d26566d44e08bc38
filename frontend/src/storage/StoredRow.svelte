<script lang="ts">
  import { getClient } from '../api/context'
  import { toProblem } from '../api/problem'
  import { service } from '../api/service.svelte'
  import { bytes } from '../lib/format'
  import Confirm from '../ui/Confirm.svelte'
  import Visible from '../ui/Visible.svelte'
  import { storageApi, type Stored } from './calls'
  import SaveImage from './SaveImage.svelte'
  import SaveWorkspace from './SaveWorkspace.svelte'
  import { losses, nameOf } from './words'

  interface Props {
    item: Stored
    measured: boolean
    saved: () => Promise<void>
    removed: () => Promise<void>
  }
  let { item, measured, saved, removed }: Props = $props()

  const client = getClient()
  const name = $derived(nameOf(item, service.userHome))
  let unapplied = $state(false)
  let discard = $state(false)

  async function remove() {
    try {
      await storageApi(client).remove(item.id, discard)
    } catch (thrown) {
      const problem = toProblem(thrown)
      unapplied = problem.code === 'unapplied'
      // The next step that it names is the command line's.
      throw unapplied ? { ...problem, next: undefined } : thrown
    }
    await removed()
  }
</script>

<fieldset class="row" aria-label={name} disabled={!service.online}>
  <div class="grow about">
    <p><b><Visible text={name} /></b></p>
    <p class="dim detail">{item.detail}{item.engine ? ` · ${item.engine}` : ''}</p>
    {#if item.kept}<p class="dim">{item.kept}</p>{/if}
  </div>
  {#if item.kind === 'sandbox' && item.engine}<SaveImage sandbox={item.name} {saved} />{/if}
  {#if item.kind === 'workspace'}<SaveWorkspace {item} />{/if}
  {#if !item.kept}
    <div onclosecapture={() => (unapplied = discard = false)}>
      <Confirm
        opener="Remove…"
        title="Remove {item.kind === 'checkpoints' ? 'the checkpoints of ' : ''}{name}?"
        verb="Remove"
        action={remove}
      >
        <p>{losses[item.kind]}</p>
        {#if unapplied}
          <label class="row tight">
            <input type="checkbox" bind:checked={discard} />
            Discard the work that is not applied
          </label>
        {/if}
      </Confirm>
    </div>
  {/if}
  <span class="size">{measured ? bytes(item.size) : '…'}</span>
</fieldset>

<style>
  .about {
    overflow-wrap: anywhere;
  }
  .detail::first-letter {
    text-transform: uppercase;
  }
  .size {
    flex: none;
    width: 64px;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
</style>
