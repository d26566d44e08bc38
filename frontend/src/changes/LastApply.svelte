<script lang="ts">
  import type { Applied, Place } from './calls'
  import Outcome from './Outcome.svelte'
  import type { Verdict } from './Verdicts.svelte'
  import { many } from './words'

  interface Props {
    applied: Applied
    nameOf: (file: Place) => string
    dismiss: () => void
  }
  let { applied, nameOf, dismiss }: Props = $props()

  const refused = $derived(applied.files.filter((file) => file.refusal))
  const doubled = $derived(applied.files.filter((file) => !file.refusal && file.savedAs))
  const spared = $derived(applied.files.filter((file) => !file.refusal && file.kept))
  const plain = $derived(applied.files.filter((file) => !file.refusal && !file.savedAs && !file.kept))
  const verdicts = $derived([
    ...refused.map((file): Verdict => ({
      path: nameOf(file),
      word: 'not applied',
      tone: 'bad',
      why: file.refusal,
    })),
    ...doubled.map((file): Verdict => ({
      path: nameOf(file),
      word: 'both kept',
      tone: 'warn',
      why: `Yours is as it was. The agent’s is ${file.savedAs}`,
    })),
    ...spared.map((file): Verdict => ({
      path: nameOf(file),
      word: 'kept',
      tone: 'warn',
      why: 'The agent deleted it, but you have changed it.',
    })),
    ...plain.map((file) => ({ path: nameOf(file), word: 'applied' })),
  ])
  const summary = $derived(
    [
      plain.length && `Applied ${many(plain.length, 'change')}.`,
      doubled.length && `Kept both versions of ${many(doubled.length, 'file')}.`,
      spared.length && `Did not delete ${many(spared.length, 'file')} that you changed.`,
      refused.length && `Could not apply ${many(refused.length, 'change')}.`,
      ...applied.branches.map(
        ({ branch, commits, refusal }) =>
          refusal ?? `The branch \`${branch}\` has the agent’s ${many(commits.length, 'commit')}.`,
      ),
    ]
      .filter((sentence) => !!sentence)
      .join(' '),
  )
</script>

<Outcome
  summary={summary || 'There was nothing left to apply.'}
  {verdicts}
  flawed={applied.branches.some(({ refusal }) => refusal)}
  {dismiss}
/>
