<!-- @component A quiet line that opens a dialog. -->
<script lang="ts">
  let { lead = '', text, onclick }: { lead?: string; text: string; onclick: () => void } = $props()
</script>

<button type="button" class="quiet small" aria-haspopup="dialog" {onclick}>{lead} <u>{text}</u></button>

<style>
  button {
    align-self: start;
    margin: -6px 0;
    padding: 4px 0;
    font-weight: 400;
  }
</style>
