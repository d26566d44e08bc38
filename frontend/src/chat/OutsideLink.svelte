<!-- @component A link that opens in the computer's browser, and names its host where its words do not. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { Task } from '../lib/task.svelte'
  import { openOutside } from '../ports/outside'
  import Prose from '../ui/Prose.svelte'

  let { address, bare, children }: { address: string; bare: boolean; children: Snippet } = $props()

  const opening = new Task()
  const host = $derived(new URL(address).host)

  function open(event: Event) {
    event.stopPropagation()
    void opening.run(() => openOutside(() => address))
  }
</script>

<!-- It has no href, so that no drag, menu or prefetch can load the page in the app. -->
<span
  class="link"
  role="link"
  tabindex="0"
  title={address}
  onclick={open}
  onkeydown={(event) => event.key === 'Enter' && open(event)}
>
  {@render children()}
</span>{#if !bare}<span class="host dim">({host})</span>{/if}{#if opening.problem}<span
    class="host danger"
    role="alert"
  >
    {opening.problem.message}
    <Prose text={opening.problem.next ?? ''} />
  </span>{/if}

<style>
  .host {
    margin-left: 0.3em;
  }
  .link {
    color: var(--accent);
    text-decoration: underline;
    cursor: pointer;
  }
</style>
