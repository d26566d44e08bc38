<script lang="ts">
  import type { Sandbox } from '../api/types'
  import Prose from '../ui/Prose.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()

  const problems = $derived((sandbox.toolchains ?? []).flatMap(({ problem }) => problem ?? []))
  /** The first sentence says what is missing, and the rest may be the end of a log. */
  const gist = (problem: string) => /^.*?\.(?= [A-Z`]|$)/.exec(problem)?.[0] ?? problem
</script>

{#if problems[0]}
  <details class="note warn">
    <summary>
      {gist(problems[0])}
      {#if problems.length > 1}({problems.length - 1} more){/if}
    </summary>
    {#each problems as problem, index (index)}<p><Prose text={problem} /></p>{/each}
  </details>
{/if}

<style>
  details {
    display: block;
    max-height: 30vh;
    overflow-y: auto;
  }
  p {
    margin-top: 6px;
    overflow-wrap: anywhere;
  }
</style>
