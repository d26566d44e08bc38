<script lang="ts">
  import type { Offer } from '../api/types'
  import RuleText from '../rules/RuleText.svelte'

  let { offers, picks = $bindable() }: { offers: Offer[]; picks: Record<number, number> } = $props()
  const id = $props.id()
</script>

<div class="col well">
  <p class="dim">
    “Always allow” adds what is picked here. The narrowest comes first, and <code>*</code> is any text.
  </p>
  {#each offers as offer, index (index)}
    <div class="row wrap" role="radiogroup" aria-label="Rule {index + 1}">
      {#each offer.choices as rule, choice (choice)}
        <label class="row">
          <input
            type="radio"
            name="{id}-{index}"
            checked={(picks[index] ?? 0) === choice}
            onchange={() => (picks = { ...picks, [index]: choice })}
          />
          <RuleText {rule} />
        </label>
      {/each}
    </div>
  {/each}
</div>

<style>
  label {
    gap: 6px;
    margin-right: 10px;
    cursor: pointer;
  }
</style>
