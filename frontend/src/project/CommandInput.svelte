<script lang="ts">
  interface Props {
    id: string
    command: string
    placeholder?: string
  }
  let { id, command = $bindable(), placeholder = 'None. Or a command, such as npm ci' }: Props = $props()

  // About as many characters fit a line in the smallest window.
  const columns = 55
  const rows = $derived(
    command.split('\n').reduce((sum, line) => sum + 1 + Math.floor(line.length / columns), 0),
  )
</script>

<textarea
  {id}
  class="mono"
  rows={Math.min(10, rows)}
  {placeholder}
  autocapitalize="off"
  spellcheck="false"
  bind:value={command}></textarea>

<style>
  textarea {
    width: 100%;
    padding: 6px 10px;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--card);
    color: inherit;
    outline-offset: 0;
    resize: vertical;
  }
</style>
