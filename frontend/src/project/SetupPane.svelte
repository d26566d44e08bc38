<!-- @component A set-up that is under way or has failed, above a terminal or in the place of the agent. -->
<script lang="ts">
  import type { Sandbox } from '../api/types'
  import { sandboxSettingsHref } from '../settings/address'
  import { tail } from '../lib/visible'
  import Visible from '../ui/Visible.svelte'
  import type { ProjectSetup } from './calls'
  import SetupRun from './SetupRun.svelte'

  let { sandbox, setup, alone }: { sandbox: Sandbox; setup: ProjectSetup; alone: boolean } = $props()
</script>

<section class={['card col', { alone }]} aria-label="Project set-up">
  <div class="row">
    <code class="grow clip"><Visible text={tail(setup.command, 400)} /></code>
    {#if setup.state === 'failed'}<a href={sandboxSettingsHref(sandbox.name, 'Software', 'setup')}>
        Change the command
      </a>{/if}
  </div>
  <SetupRun {sandbox} {setup} forAgent={alone || undefined} />
</section>

<style>
  section {
    flex: none;
    gap: 8px;
    max-height: 55%;
    margin: 12px 16px 0;
  }
  .alone {
    max-height: calc(100% - 24px);
  }
  section :global([role='log']) {
    min-height: 0;
  }
  .alone :global([role='log']) {
    max-height: none;
  }
</style>
