<script lang="ts">
  import { count } from '../lib/format'
  import type { Diff, DiffLine } from './calls'
  import { grammarFor } from './languages'
  import LineText from './LineText.svelte'
  import { firstRows, hunksOf, type Token } from './rows'

  let { diff }: { diff: Pick<Diff, 'path' | 'type' | 'hunks'> } = $props()

  const pageSize = 400
  const signs = { same: '', added: '+', removed: '−' }
  let rows = $state(pageSize)
  let colours = $state.raw<Map<DiffLine, Token[]>>()
  const hunks = $derived(hunksOf(diff))
  const shown = $derived(firstRows(hunks, rows))
  const left = $derived(hunks.flat().length - shown.flat().length)

  $effect(() => {
    const [path, lines] = [diff.path, shown]
    if (diff.type !== 'file' || !grammarFor(path)) return
    let wanted = true
    import('./highlight')
      .then(({ highlight }) => (wanted ? highlight(path, lines) : undefined))
      .then((coloured) => wanted && (colours = coloured))
      .catch(() => undefined) // the text is whole without its colours
    return () => (wanted = false)
  })

  const first = (hunk?: DiffLine[]) => hunk?.find((line) => line.old)?.old ?? 0
  const last = (hunk?: DiffLine[]) => hunk?.findLast((line) => line.old)?.old ?? 0
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div class="scroll" role="group" aria-label="Diff" tabindex="0">
  <table>
    {#each shown as hunk, index (index)}
      <tbody>
        {#if index}
          <tr class="gap small dim">
            <td colspan="3">{count(first(hunk) - last(shown[index - 1]) - 1, 'unchanged line')}</td>
          </tr>
        {/if}
        {#each hunk as line, at (at)}
          <tr class={line.kind}>
            <td class="margin mono dim">{line.new ?? line.old}</td>
            <td class="margin sign mono">{signs[line.kind]}</td>
            <td class="text">
              <LineText text={line.text} tokens={colours?.get(line)} />
              {#if line.noNewline && diff.type !== 'link' && line.kind !== 'same'}
                <span class="margin small dim">No line break at the end</span>
              {/if}
            </td>
          </tr>
        {/each}
      </tbody>
    {/each}
  </table>
  {#if left}
    <button type="button" onclick={() => (rows += 2 * pageSize)}>
      Show more ({count(left, 'line')} left)
    </button>
  {/if}
</div>

<style>
  .scroll {
    padding: 8px 0;
    outline-offset: -2px;
  }
  table {
    width: 100%;
    border-collapse: collapse;
  }
  td {
    padding: 0;
    vertical-align: top;
  }
  .margin {
    padding-left: 14px;
    text-align: right;
    white-space: nowrap;
    -webkit-user-select: none;
    user-select: none;
  }
  .sign {
    padding: 0 8px;
  }
  .text {
    width: 100%;
    padding-right: 12px;
  }
  span.margin {
    padding: 0;
  }
  .added {
    background: var(--soft);
  }
  .removed {
    background: var(--bad-bg);
  }
  .gap td {
    padding: 3px 14px;
    background: var(--side);
  }
  button {
    margin: 8px 14px;
  }
</style>
