<script lang="ts">
  import { copyText } from '../api/desktop'

  let { label, text }: { label: string; text: string } = $props()
  let result = $state('')

  async function copy() {
    result = await copyText(text).then(
      () => 'Copied',
      () => 'Could not copy: select the text instead.',
    )
    setTimeout(() => (result = ''), 3000)
  }
</script>

<div class="col tight" role="group" aria-label={label}>
  <div class="row">
    <span class="grow dim">{label}</span>
    <span class="dim" role="status">{result}</span>
    <button type="button" aria-label="Copy {label}" onclick={copy}>Copy</button>
  </div>
  <pre class="well">{text}</pre>
</div>
