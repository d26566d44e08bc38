<!-- @component The row of New sandbox for the project's set-up, with what the first folder suggests. -->
<script lang="ts">
  import type { Draft } from '../create/draft.svelte'
  import { Loaded } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import Visible from '../ui/Visible.svelte'
  import { projectApi, type ProjectChoice, type Suggestions } from './calls'
  import CommandInput from './CommandInput.svelte'
  import { holds, withLines } from './setup'
  import { wantedList } from './toolchains'

  interface Props {
    draft: Draft
    host: boolean
    /** The title of a terminal agent, which another image would lack. */
    agent?: string
    /** What the person has accepted of the project's own offer. */
    choice?: ProjectChoice
    command: string
    image: string
  }
  let { draft, host, agent, choice, command = $bindable(), image = $bindable() }: Props = $props()

  const found = new Loaded<Suggestions>()
  const given = $derived(!!(choice?.setup ?? choice?.settings?.setup ?? choice?.devcontainer))
  const commands = $derived(given ? [] : (found.value?.commands ?? []))
  const images = $derived(host || choice?.devcontainer ? [] : (found.value?.images ?? []))
  const passedOver = $derived(found.value?.passedOver ?? [])
  const toolchains = $derived(host || image ? '' : wantedList(found.value?.toolchains))
  const path = $derived(draft.projectPath)
  const holder = $derived(draft.projectHolder)

  $effect(() => {
    const [wanted, client] = [path, holder]
    found.clear()
    if (wanted) void found.load(() => projectApi(client).suggest(wanted))
  })
</script>

<Field label="Set-up" control="setup">
  <CommandInput
    id="setup"
    placeholder={given ? 'The project’s own. Or a command in its place' : undefined}
    bind:command
  />
  <p class="dim">
    {#if host}Runs once, with no isolation. So do the project’s own scripts that it calls.
    {:else}Runs once, inside, before the agent starts. What it installs stays.{/if}
    {#if toolchains}The project’s files call for {toolchains}, which Paddock installs first.{/if}
  </p>
  {#if commands.length + images.length + passedOver.length}
    <ul class="card col" aria-label="Found in the folder">
      {#each commands as suggestion (suggestion.file)}
        {const lines = $derived(suggestion.command)}
        {const added = $derived(holds(command, lines))}
        <li class="row">
          <div class="grow">
            <pre><Visible text={suggestion.command} /></pre>
            <p class="dim small">From {suggestion.file}</p>
          </div>
          <button
            type="button"
            aria-label="{added ? 'Added' : 'Add'} the command from {suggestion.file}"
            aria-disabled={added}
            onclick={() => (command = withLines(command, lines))}
          >
            {added ? 'Added' : 'Add'}
          </button>
        </li>
      {/each}
      {#each images as offer (offer.file)}
        {const used = $derived(image === offer.image)}
        <li class="row">
          <div class="grow">
            <pre>{offer.image}</pre>
            <p class="dim small">The image in {offer.file}. Its features, mounts and options are not used.</p>
            {#if used && agent}<p class="small" role="status">
                It is used as it is. Unless it has {agent}, install that in the sandbox’s settings, which
                takes Node 20 or later.
              </p>{/if}
          </div>
          <button
            type="button"
            aria-label="{used ? 'Do not use' : 'Use'} the image from {offer.file}"
            onclick={() => (image = used ? '' : offer.image)}
          >
            {used ? 'Do not use' : 'Use'}
          </button>
        </li>
      {/each}
      {#each passedOver as { file, reason }, index (index)}
        <li class="dim reason">Passed over <code>{file}</code>. {reason}</li>
      {/each}
    </ul>
  {:else if found.problem}
    <p class="dim">Nothing can be suggested. {found.problem.message}</p>
  {/if}
</Field>

<style>
  pre {
    max-height: 160px;
    overflow-y: auto;
  }
  .reason {
    overflow-wrap: anywhere;
  }
</style>
