<!-- @component The sign of a task's state. The text beside it says the same. -->
<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import CircleX from '@lucide/svelte/icons/circle-x'
  import GitMerge from '@lucide/svelte/icons/git-merge'
  import GitPullRequest from '@lucide/svelte/icons/git-pull-request'
  import Hand from '@lucide/svelte/icons/hand'
  import LoaderCircle from '@lucide/svelte/icons/loader-circle'
  import Split from '@lucide/svelte/icons/split'
  import type { TaskState } from './state'

  let { phase, tone }: Pick<TaskState, 'phase' | 'tone'> = $props()

  const icons = {
    asking: Hand,
    conflict: Split,
    ready: CircleCheck,
    working: LoaderCircle,
    failed: CircleX,
    idle: Circle,
    pushed: GitPullRequest,
    landed: GitMerge,
  }
  const Icon = $derived(icons[phase])
</script>

<span data-tone={tone} data-phase={phase}><Icon size={14} aria-hidden="true" /></span>

<style>
  span {
    display: inline-flex;
    flex: none;
    color: var(--accent);
  }
  [data-tone='warn'] {
    color: var(--warn);
  }
  [data-tone='bad'] {
    color: var(--bad);
  }
  [data-tone='off'] {
    color: var(--dim);
  }
  @media (prefers-reduced-motion: no-preference) {
    /* In steps, since the window draws without a GPU. */
    [data-phase='working'] {
      animation: turn 2.4s steps(4) infinite;
    }
  }
  @keyframes turn {
    to {
      rotate: 360deg;
    }
  }
</style>
