<script lang="ts">
  import Dot from '../ui/Dot.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Prose from '../ui/Prose.svelte'
  import Section from '../ui/Section.svelte'
  import type { Readiness } from './readiness.svelte'

  let { readiness }: { readiness: Readiness } = $props()

  const marks = {
    ok: { tone: 'good', label: 'Passed' },
    warn: { tone: 'warn', label: 'Warning' },
    fail: { tone: 'bad', label: 'Failed' },
  } as const
</script>

<Section title="Checks">
  {#snippet actions()}
    <span class="dim" role="status">{readiness.checks.loading ? 'Checking this computer…' : ''}</span>
    <button
      aria-disabled={readiness.checks.loading}
      onclick={() => readiness.checks.loading || readiness.check()}
    >
      Check again
    </button>
  {/snippet}
  <ProblemNote problem={readiness.checks.problem} />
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
  .fix {
    margin: 6px 0 0 18px;
    white-space: pre-line;
  }
</style>
