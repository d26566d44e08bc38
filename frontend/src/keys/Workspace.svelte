<!-- @component The workspace of an Anthropic key. For any other key it shows nothing. -->
<script lang="ts">
  import Field from '../ui/Field.svelte'

  let { env, value = $bindable() }: { env: string; value: string } = $props()
  const id = $props.id()
</script>

{#if env === 'ANTHROPIC_API_KEY'}
  <Field label="Workspace ID" control={id}>
    <input {id} class="mono" placeholder="wrkspc_…" autocomplete="off" spellcheck="false" bind:value />
    <p class="dim">
      Only for a key that is bound to no workspace. The Claude Console shows it under Settings.
    </p>
  </Field>
{/if}
