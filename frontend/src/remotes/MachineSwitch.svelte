<!-- @component Shows the same page for another machine, if there is one. -->
<script lang="ts">
  import { local, shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import { pageHref } from '../lib/route'

  let { page }: { page: string } = $props()
</script>

{#if service.remotes.length}
  <ul class="row wrap" aria-label="Machines">
    {#each [local, ...service.remotes.map(({ name }) => name)] as at (at)}
      <li>
        <a href={pageHref(page, at)} aria-current={at === shownMachine.location ? 'true' : undefined}>
          {at === local ? 'This computer' : at}
        </a>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    gap: 0 18px;
    border-bottom: 1px solid var(--line);
  }
  a {
    display: block;
    padding-bottom: 6px;
    color: var(--dim);
    text-decoration: none;
  }
  [aria-current] {
    box-shadow: 0 2px 0 var(--accent);
    color: var(--text);
    font-weight: 600;
  }
</style>
