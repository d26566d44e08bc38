<script lang="ts">
  import { untrack } from 'svelte'
  import { getClient } from '../api/context'
  import { shownMachine } from '../api/shown.svelte'
  import type { ApprovalMode, Isolation, State } from '../api/types'
  import { modeHints, modes } from '../lib/modes'
  import { remember } from '../lib/remember'
  import { Task } from '../lib/task.svelte'
  import Actions from '../ui/Actions.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Heading from './Heading.svelte'

  interface Props {
    app: State
    isolation: Isolation
    back: () => void
    next: () => void
  }
  let { app, isolation, back, next }: Props = $props()

  const client = getClient()
  const suggested: ApprovalMode = 'allowlist'
  // Only a stricter mode than the suggested one is surely a choice, made earlier or on another device.
  const chosen = remember<{ approval: ApprovalMode; starterRules: boolean }>(
    `wizard commands ${client.location}`,
    {
      approval: untrack(() => (app.settings.approval === 'approval-always' ? 'approval-always' : suggested)),
      starterRules: true,
    },
  )
  const { approval, starterRules } = $derived(chosen)
  const saving = new Task()

  function save() {
    return saving.run(async () => {
      await client.changeSettings({ approval, starterRules: starterRules && approval === 'allowlist' })
      next()
    })
  }
</script>

<Heading title="When should an agent ask?">
  This is the default for new containers{shownMachine.remote
    ? ` on ${shownMachine.remote}, from any of your devices`
    : ''}. Each sandbox can have its own.
</Heading>
{#if isolation === 'host'}<p class="note warn">
    A sandbox without isolation starts on “Always ask”, whatever you choose here.
  </p>{/if}
<div class="col" role="radiogroup" aria-label="Commands">
  {#each modes as { value, label } (value)}
    <label class={['card row', { picked: value === approval }]}>
      <input
        type="radio"
        name="approval"
        {value}
        aria-label={label}
        aria-describedby="hint-{value}"
        bind:group={chosen.approval}
      />
      <span class="col tight grow">
        <b>{label}</b><span id="hint-{value}" class="dim">{modeHints[value]}</span>
      </span>
      {#if value === suggested}<span class="tag">Suggested</span>{/if}
    </label>
  {/each}
</div>
{#if approval === 'allowlist'}
  <label class="row starter">
    <input type="checkbox" bind:checked={chosen.starterRules} />Add starter rules for everyday commands. You
    can edit them in Settings.
  </label>
{/if}
<ProblemNote problem={saving.problem} />
<Actions>
  <button onclick={back}>Back</button>
  <span class="grow"></span>
  <button class="primary" disabled={saving.busy} onclick={save}>Continue</button>
</Actions>

<style>
  label {
    cursor: pointer;
  }
  .picked {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
  .starter {
    padding: 0 15px;
  }
</style>
