<!-- @component Growing output. It follows the end until the reader scrolls up. -->
<script lang="ts">
  import Visible from './Visible.svelte'

  let { label, text }: { label: string; text: string } = $props()
  let following = true

  function follow(element: HTMLElement) {
    if (text && following) element.scrollTop = element.scrollHeight
  }

  function onscroll({ currentTarget: element }: { currentTarget: HTMLElement }) {
    following = element.scrollHeight - element.scrollTop - element.clientHeight < 20
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls by keyboard) -->
<div class="well" role="log" aria-live="off" aria-label={label} tabindex="0" {onscroll} {@attach follow}>
  <pre><Visible {text} kind="output" /></pre>
</div>

<style>
  div {
    max-height: 200px;
    overflow-y: auto;
  }
</style>
