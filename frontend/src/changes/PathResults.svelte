<!-- @component Paths, each with what happens to it and, where that needs saying, why. -->
<script lang="ts" generics="Item">
  import Visible from '../ui/Visible.svelte'
  import PathName from './PathName.svelte'
  import RowList from './RowList.svelte'
  import type { PathResult } from './words'

  interface Props {
    label: string
    items: Item[]
    resultOf: (item: Item) => PathResult
    ticked?: (item: Item) => boolean | undefined
    tick?: (item: Item) => void
  }
  let { label, items, resultOf, ticked, tick }: Props = $props()

  const explained = $derived(items.some((item) => resultOf(item).why))
  const press = $derived(tick && ((item: Item) => ticked?.(item) !== undefined && tick(item)))
</script>

<div class="card">
  <RowList {label} {items} height={explained ? 42 : 28} {ticked} {tick} {press}>
    {#snippet row(item)}
      {const { path, word, tone, why } = $derived(resultOf(item))}
      <div class="grow">
        <PathName {path} />
        {#if why}<p class="small dim clip" title={why}><Visible text={why} /></p>{/if}
      </div>
      <span class={['tag', tone]}>{word}</span>
    {/snippet}
  </RowList>
</div>

<style>
  .card {
    display: flex;
    flex-direction: column;
    min-height: 38px;
    padding: 4px;
  }
</style>
