<script lang="ts">
  import { count, figure } from '../lib/format'
  import Prose from '../ui/Prose.svelte'
  import Visible from '../ui/Visible.svelte'
  import type { PendingCommits } from './calls'

  interface Props {
    pending: PendingCommits
    /** Names the folder where there are several. */
    prefix: string
    busy: boolean
    bring: () => void
  }
  let { pending, prefix, busy, bring }: Props = $props()

  const mostListed = 100
  const { branch, commits, refusal, source, kind = 'branch', newRepository } = $derived(pending)
  const where = $derived(prefix + (pending.repository ?? '').replace(/\/\.git$/, ''))
</script>

<section class="card row wrap" aria-label="Commits for {branch} {where}">
  <details class="grow">
    <summary>
      {#if commits.length}
        <b>{count(commits.length, 'commit')}</b>
        from <Visible text={source ?? 'the copy'} />{#if where}&nbsp;in <Visible text={where} />{/if},
      {:else}
        <b><Visible text={(source ?? '').replace(/^t/, 'T')} /></b>{#if where}&nbsp;in <Visible
            text={where}
          />{/if},
      {/if}
      for the {kind}
      <code><Visible text={branch} /></code>
      {#if newRepository}in a new repository{/if}
    </summary>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
    <ol aria-label="Newest first" tabindex="0">
      {#each commits.slice(0, mostListed) as { id, subject } (id)}
        <li class="clip"><code class="dim">{id.slice(0, 7)}</code> <Visible text={subject} /></li>
      {/each}
      {#if commits.length > mostListed}<li class="dim">
          And {figure(commits.length - mostListed)} more.
        </li>{/if}
    </ol>
  </details>
  {#if !refusal}<button type="button" disabled={busy} onclick={bring}>
      Apply as {kind === 'notes' ? kind : `a ${kind}`}
    </button>{/if}
  {#if refusal}<p class="danger"><Prose text={refusal} /></p>{/if}
</section>

<style>
  section {
    align-items: baseline;
    padding: 6px 6px 6px 14px;
  }
  p {
    width: 100%;
  }
  b {
    color: var(--text);
  }
  ol {
    max-height: 100px;
    margin: 6px 0;
    overflow-y: auto;
  }
</style>
