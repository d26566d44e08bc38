<!-- @component One machine's sandboxes in the sidebar, as far as they are in no project. -->
<script lang="ts">
  import type { Approval, Remote, Sandbox } from '../api/types'
  import { remoteStatuses } from '../remotes/words'
  import SandboxLink from './SandboxLink.svelte'

  interface Props {
    sandboxes: Sandbox[]
    approvals: Approval[]
    title: string
    remote?: Remote
    search: string
    /** What stands for an empty list. */
    none: string
  }
  let { sandboxes, approvals, title, remote, search, none }: Props = $props()

  const found = $derived(sandboxes.filter(({ name }) => name.toLowerCase().includes(search)))
</script>

<p class="heading row small dim">
  <span class="clip" {title}>{title}</span>
  {#if remote && remote.state !== 'connected'}
    {const { label, tone } = $derived(remoteStatuses[remote.state])}
    <span class={['tag', tone]}>{label}</span>
  {/if}
</p>
<ul aria-label={title}>
  {#each found as sandbox (sandbox.name)}
    <SandboxLink {sandbox} {approvals} {search} />
  {:else}
    <li class="item dim">{sandboxes.length ? 'None matches' : none}</li>
  {/each}
</ul>

<style>
  .heading {
    justify-content: space-between;
    margin: 12px 8px 5px;
    font-weight: 600;
  }
  .heading .clip {
    text-transform: uppercase;
  }
</style>
