<script lang="ts">
  import { shownMachine } from '../api/shown.svelte'
  import Dot from '../ui/Dot.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import Section from '../ui/Section.svelte'
  import JobProgress from './JobProgress.svelte'
  import type { Readiness } from './readiness.svelte'
  import RemedyOffer from './RemedyOffer.svelte'
  import { reveal } from './reveal'

  let { readiness }: { readiness: Readiness } = $props()

  const marks = {
    ok: { tone: 'good', label: 'Passed' },
    warn: { tone: 'warn', label: 'Warning' },
    fail: { tone: 'bad', label: 'Failed' },
  } as const
  const busy = $derived(readiness.checks.loading || readiness.fixing)

  // The button that started the fix is gone, so the keyboard moves to its progress.
  function arrive(progress: HTMLElement) {
    reveal(progress)
    if (document.activeElement === document.body) progress.focus()
  }
</script>

<Section title={shownMachine.remote ? `Checks on ${shownMachine.remote}` : 'Checks'}>
  {#snippet actions()}
    <span class="dim" role="status">{readiness.checks.loading ? `Checking ${shownMachine.title}…` : ''}</span>
    <button aria-disabled={busy} onclick={() => busy || readiness.check()}> Check again </button>
  {/snippet}
  <ProblemNote problem={readiness.checks.problem} />
  {#if readiness.remedy}
    <div class="col progress" role="group" aria-label="Fix" tabindex="-1" {@attach arrive}>
      <JobProgress job={readiness.remedy} />
    </div>
  {/if}
  {#if readiness.computer}
    <ul class="col">
      {#each readiness.computer as check (check.id)}
        <li>
          <div class="row">
            <Dot {...marks[check.status]} />
            <b>{check.title}</b>
            <span class="detail grow dim"><Prose text={check.detail} /></span>
          </div>
          {#if check.status !== 'ok' && check.fix}
            <p class={['fix note', { warn: check.status === 'warn', bad: check.status === 'fail' }]}>
              <Prose text={check.fix} />
            </p>
          {/if}
          {#if check.remedy && !readiness.fixing}
            {#key check.remedy.id}<div class="remedy col">
                <RemedyOffer remedy={check.remedy} {readiness} />
              </div>{/key}
          {/if}
        </li>
      {/each}
    </ul>
  {/if}
</Section>

<style>
  .detail {
    text-align: right;
    overflow-wrap: anywhere;
  }
  .progress {
    padding-bottom: 12px;
    border-bottom: 1px solid var(--line);
    outline: none;
  }
  .fix,
  .remedy {
    margin: 6px 0 0 18px;
  }
  .fix {
    white-space: pre-line;
  }
</style>
