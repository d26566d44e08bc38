<script lang="ts">
  import CopyBlock from '../ui/CopyBlock.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import { unopened } from './page.svelte'
</script>

{#if unopened.page}
  <Section title="The page did not open">
    {#snippet actions()}<button class="quiet" onclick={() => (unopened.page = undefined)}>
        Close
      </button>{/snippet}
    <ProblemNote problem={unopened.page.problem} />
    <CopyBlock label="Address" text={unopened.page.address} />
  </Section>
{/if}
