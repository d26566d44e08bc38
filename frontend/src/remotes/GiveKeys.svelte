<!-- @component This computer's keys, each of which goes to the server only by the person's word. -->
<script lang="ts">
  import { service } from '../api/service.svelte'
  import type { Remote } from '../api/types'
  import Confirm from '../ui/Confirm.svelte'
  import Section from '../ui/Section.svelte'
  import { remotesApi } from './calls'

  let { remote }: { remote: Remote } = $props()

  const own = $derived(service.whole?.keys.secrets ?? [])
  const there = $derived(service.state?.keys.secrets.map(({ id }) => id) ?? [])
</script>

{#if own.length}
  <Section title="Keys on this computer">
    <p class="dim">None of these goes to {remote.name} unless you give it.</p>
    <ul class="col" aria-label="Keys to give">
      {#each own as key (key.id)}
        <li class="row">
          <div class="grow about">
            <b>{key.id}</b>
            <p class="dim"><code>{key.env}</code> goes to {key.hosts.join(', ')}</p>
          </div>
          <Confirm
            opener={there.includes(key.id) ? 'Replace there…' : `Give to ${remote.name}…`}
            title="Give {key.id} to {remote.name}?"
            verb="Give"
            action={() => remotesApi.giveKey(remote.name, key.id)}
          >
            <p>
              The server stores the key itself, so whoever controls it can read the key. It still enters no
              container.
            </p>
            <p class="dim">
              {key.limited
                ? 'No sandbox there gets it until you choose one.'
                : there.includes(key.id)
                  ? 'The same sandboxes there get it.'
                  : 'Every sandbox there gets it.'}
              A later change here does not follow it.
            </p>
          </Confirm>
        </li>
      {/each}
    </ul>
  </Section>
{/if}

<style>
  .about {
    overflow-wrap: anywhere;
  }
</style>
