<!-- @component One line on the files whose keys stay outside, with a click that lets each in. -->
<script lang="ts">
  import Visible from '../ui/Visible.svelte'
  import { within } from './words'

  interface Props {
    paths: string[]
    /** The folder that paths are told from. */
    top: string
    few?: number
    total?: number
    /** With host isolation, which keeps nothing out. */
    exposed?: boolean
    disabled?: boolean
    show: (path: string) => unknown
  }
  let { paths, top, few = 5, total = paths.length, exposed = false, disabled = false, show }: Props = $props()

  const listed = $derived(paths.slice(0, few))
</script>

{#if paths.length}
  <div class={['row wrap', exposed && 'note warn']} role="group" aria-label="Files with keys">
    <span class={{ dim: !exposed }}>
      {exposed ? 'Nothing is kept out without a container. Commands can read the keys in' : 'Keys kept out:'}
    </span>
    {#each listed as path (path)}
      <span class="row file">
        <code><Visible text={within(top, path)} kind="output" /></code>
        {#if !exposed}
          <button
            type="button"
            aria-label="Let {within(top, path)} in"
            title="The agent can then read its keys, and send them to its model."
            {disabled}
            onclick={() => show(path)}
          >
            Let in
          </button>
        {/if}
      </span>
    {/each}
    {#if total > listed.length}<span class="dim">and {total - listed.length} more</span>{/if}
  </div>
{/if}

<style>
  .wrap {
    gap: 4px 12px;
  }
  .file {
    gap: 6px;
    min-width: 0;
  }
  code {
    overflow-wrap: anywhere;
  }
  button {
    flex: none;
    min-height: 24px;
    padding: 0 8px;
    font-size: 12px;
  }
</style>
