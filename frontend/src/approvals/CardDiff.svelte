<!-- @component How a changed file differs from the user's own. -->
<script lang="ts">
  import type { Approval } from '../api/types'
  import DiffLines from '../changes/DiffLines.svelte'
  import { count } from '../lib/format'

  let { hunks }: { hunks: NonNullable<Approval['diff']> } = $props()

  const lines = (kind: string) =>
    hunks.flatMap((hunk) => hunk.lines).filter((line) => line.kind === kind).length
</script>

<div class="col tight">
  <span class="small dim">
    Compared with yours: {count(lines('added'), 'line')} added, {lines('removed')} removed
  </span>
  <div class="frame"><DiffLines diff={{ path: '', type: 'file', hunks }} /></div>
</div>

<style>
  .frame {
    display: flex;
    flex-direction: column;
    max-height: min(32vh, 420px);
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 6px;
  }
</style>
