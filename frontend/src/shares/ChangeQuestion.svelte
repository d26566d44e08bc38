<script lang="ts">
  import { sandboxHref } from '../lib/route'
  import Dialog from '../ui/Dialog.svelte'
  import Prose from '../ui/Prose.svelte'
  import type { SharesChange } from './change.svelte'

  let { change, sandbox }: { change: SharesChange; sandbox: string } = $props()

  const unapplied = $derived(change.question?.code === 'unapplied')
  const title = $derived(unapplied ? 'Discard work that is not applied?' : `Change what ${sandbox} sees?`)
</script>

{#if change.question}
  <Dialog {title} close={() => change.answer(false)}>
    <p><Prose text={change.question.message} /></p>
    {#if unapplied}<p><a href={sandboxHref(sandbox, 'changes')}>Review the changes</a></p>{/if}
    {#snippet actions()}
      <button type="button" class={unapplied ? 'danger' : 'primary'} onclick={() => change.answer(true)}>
        {unapplied ? 'Discard it' : 'Go on'}
      </button>
    {/snippet}
  </Dialog>
{/if}
