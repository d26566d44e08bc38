<!-- @component Growing output. It follows the end until the reader scrolls up. -->
<script lang="ts">
  import Visible from './Visible.svelte'

  let { label, text }: { label: string; text: string } = $props()
  let following = true

  function follow(box: HTMLElement) {
    if (text && following) box.scrollTop = box.scrollHeight
  }

  function onscroll({ currentTarget: box }: { currentTarget: HTMLElement }) {
    following = box.scrollHeight - box.scrollTop - box.clientHeight < 20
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
