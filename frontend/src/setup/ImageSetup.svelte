<script lang="ts">
  import { getClient } from '../api/context'
  import type { SetUpImage, State } from '../api/types'
  import { setUp } from '../chat/setup.svelte'
  import { Task } from '../lib/task.svelte'
  import Dot from '../ui/Dot.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import JobProgress from './JobProgress.svelte'
  import OtherWays from './OtherWays.svelte'
  import { needsAnotherWay } from './progress'
  import type { Readiness } from './readiness.svelte'

  let { app, readiness }: { app: State; readiness: Readiness } = $props()

  const client = getClient()
  const job = $derived(readiness.job?.state === 'done' ? undefined : readiness.job)
  const stuck = $derived(needsAnotherWay(job))
  let showWays = $derived(stuck)
  let engaged = $state(false)
  let last: SetUpImage | undefined
  const starting = new Task()

  function start(request: SetUpImage) {
    last = request
    engaged = true
    return starting.run(async () => {
      await client.setUpImage(setUp.builtIn ? { ...request, agent: 'shell' } : request)
      showWays = stuck
    })
  }

  function toggleWays() {
    showWays = !showWays
    engaged = true
  }

  // After a reload, the job's own download is all that is left of the request.
  const retry = () => start(last ?? { ref: job?.download?.ref })

  // In a small window, progress and fallbacks would otherwise open below the fold.
  let height = $state(0)
  function keepInView(card: HTMLElement) {
    void height
    if (engaged) card.scrollIntoView({ block: 'nearest' })
  }
</script>

<div bind:offsetHeight={height} {@attach keepInView}>
  <Section title="Sandbox image">
    {#snippet actions()}
      {#if !app.service.cluster}
        <button class="quiet" aria-expanded={showWays} onclick={toggleWays}>Other ways</button>
      {/if}
      {#if job && job.state !== 'running'}
        <button disabled={starting.busy} onclick={retry}>Retry</button>
      {:else if !job && !readiness.imageReady}
        <button class="primary" disabled={starting.busy} onclick={() => start({})}>Download</button>
      {/if}
    {/snippet}
    {#if job}
      <JobProgress {job} />
    {:else}
      <div class="row">
        <Dot tone={readiness.imageReady ? 'good' : 'off'} />
        <code class="grow">{app.settings.baseImage}</code>
        <span class="dim" role="status">
          {readiness.imageReady ? 'The image is ready' : 'Not prepared yet'}
        </span>
      </div>
    {/if}
    <ProblemNote problem={starting.problem} />
    <!-- Only hidden, so that a mistyped name is still there to be corrected. -->
    <div hidden={!showWays || app.service.cluster}><OtherWays os={app.service.os} {start} /></div>
    {#if app.service.cluster}
      <p class="dim">
        The nodes download it from its registry. The cluster’s settings, under Remotes, name another.
      </p>
    {/if}
  </Section>
</div>
