<!-- @component Offers the parts of the person's own set-up of an agent that this computer has. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { getClient } from '../api/context'
  import { count } from '../lib/format'
  import { Loaded } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import { agentsApi, type DotfileKind, type Dotfiles } from './calls'
  import Omitted from './Omitted.svelte'

  interface Props {
    agent: string
    kinds: DotfileKind[]
    /** Shown where there is nothing to offer. */
    otherwise?: Snippet
  }
  let { agent, kinds = $bindable(), otherwise }: Props = $props()

  const client = getClient()
  const titles: Record<DotfileKind, string> = {
    instructions: 'Instructions',
    skills: 'Skills',
    settings: 'Settings',
  }
  const found = new Loaded<Dotfiles>()
  // A parent's every change of state would otherwise count as another agent.
  const id = $derived(agent)
  $effect(() => {
    found.clear()
    void found.load(() => agentsApi(client).dotfiles(id))
  })

  const files = $derived(found.value?.files ?? [])
  const omitted = $derived(found.value?.omitted ?? [])
  const offered = $derived([...new Set(files.map(({ kind }) => kind))])
</script>

{#if files.length || omitted.length}
  <Field label="Your set-up">
    <div class="row wrap choices" role="group" aria-label="Your set-up">
      {#each offered as kind (kind)}
        <label class="row tight">
          <input type="checkbox" value={kind} bind:group={kinds} />
          {titles[kind]}
        </label>
      {/each}
    </div>
    <details>
      <summary class="dim">
        {count(files.length, 'file')} to copy in from this computer, never back. Logins and keys stay here.
      </summary>
      <ul class="mono" aria-label="Files of your set-up">
        {#each files as { path }, index (index)}<li>~/{path}</li>{/each}
      </ul>
      <Omitted {omitted} />
    </details>
  </Field>
{:else if !found.loading}
  {@render otherwise?.()}
{/if}

<style>
  .choices {
    padding-top: 6px;
  }
  ul {
    margin: 6px 0;
    overflow-wrap: anywhere;
  }
</style>
