<script lang="ts">
  import { count } from '../lib/format'
  import type { Applied, SharedPath, Undone } from './calls'
  import Outcome from './Outcome.svelte'
  import UndoDialog from './UndoDialog.svelte'
  import { report, resultsOf, type PathResult } from './words'

  interface Props {
    sandbox: string
    applied: Applied
    /** Set once the apply has been taken back. */
    undone?: Undone
    nameOf: (file: SharedPath) => string
    replace: (next?: { applied: Applied; undone: Undone }) => void
  }
  let { sandbox, applied, undone, nameOf, replace }: Props = $props()

  let asking = $state(false)
  const dismiss = () => replace()

  const refused = $derived(applied.files.filter((file) => file.refusal))
  const doubled = $derived(applied.files.filter((file) => !file.refusal && file.savedAs))
  const spared = $derived(applied.files.filter((file) => !file.refusal && file.kept))
  const left = $derived(applied.files.filter((file) => file.inBranch))
  const plain = $derived(
    applied.files.filter((file) => !file.refusal && !file.savedAs && !file.kept && !file.inBranch),
  )
  const brought = $derived(applied.branches.filter(({ refusal }) => !refusal))
  const results = $derived([
    ...refused.map((file): PathResult => ({
      path: nameOf(file),
      word: 'not applied',
      tone: 'bad',
      why: file.refusal,
    })),
    ...doubled.map((file): PathResult => ({
      path: nameOf(file),
      word: 'both kept',
      tone: 'warn',
      why: `Yours is as it was. The agent’s is ${file.savedAs}`,
    })),
    ...spared.map((file): PathResult => ({
      path: nameOf(file),
      word: 'kept',
      tone: 'warn',
      why: 'The agent deleted it, but you have changed it.',
    })),
    ...left.map((file): PathResult => ({
      path: nameOf(file),
      word: 'in its branch',
      why: `Merge ${file.inBranch} to get it${file.waits ? ', and then apply its later edits' : ''}.`,
    })),
    ...plain.map((file) => ({ path: nameOf(file), word: file.merged ? 'merged with yours' : 'applied' })),
  ])
  const summary = $derived(
    [
      plain.length && `Applied ${count(plain.length, 'change')}.`,
      doubled.length && `Kept both versions of ${count(doubled.length, 'file')}.`,
      spared.length && `Did not delete ${count(spared.length, 'file')} that you changed.`,
      left.length && `Left ${count(left.length, 'change')} to a merge of the agent’s branch.`,
      refused.length && `Could not apply ${count(refused.length, 'change')}.`,
      applied.dropped && `Gave up ${count(applied.dropped, 'change')}.`,
      ...new Set(applied.branches.map(({ refusal }) => refusal)),
      ...(brought.length > 3
        ? [`Made ${brought.length} branches and tags under \`paddock/\`.`]
        : brought.map(({ branch, commits, kind = 'branch' }) =>
            kind === 'branch'
              ? `The branch \`${branch}\` has the agent’s ${count(commits.length, 'commit')}.`
              : `Made the ${kind} \`${branch}\`.`,
          )),
    ]
      .filter((sentence) => !!sentence)
      .join(' '),
  )
</script>

{#if undone}
  <Outcome
    summary="The apply is taken back. {report(undone)}"
    results={resultsOf(undone, nameOf)}
    {dismiss}
  />
{:else}
  <Outcome
    summary={summary || 'There was nothing left to apply.'}
    {results}
    flawed={applied.branches.some(({ refusal }) => refusal)}
    {dismiss}
  >
    {#if applied.before && plain.length + doubled.length}<button
        type="button"
        onclick={() => (asking = true)}
      >
        Take it back…
      </button>{/if}
  </Outcome>
{/if}
{#if asking && applied.before}
  <UndoDialog
    {sandbox}
    title="Take the apply back"
    from={{ id: applied.before }}
    exact={false}
    {nameOf}
    done={(undone) => replace({ applied, undone })}
    close={() => (asking = false)}
  />
{/if}
